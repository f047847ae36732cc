/* SPDX-License-Identifier: BSD-3-Clause */
/* The installed tables of cases, whose format docs/testing.md describes. */
#ifndef TOOL_CASES_H
#define TOOL_CASES_H

#include "common/release.h"
#include "tool/catalogue/defects.h"
#include "tool/lib/support.h"

struct test_case {
    const struct defect *defect; /* NULL for a guard, which a fix might break */
    const char *ranks;
    const char *name;
    struct list settings; /* each KEY=VALUE; later ones override earlier ones */
    struct list forced; /* the names of the settings that override the site's, or inject a fault */
    struct list unforced_settings; /* `settings` without the variables that do so */
    struct list ways;    /* in which stock may end on this release, such as "pass" and "hang" */
    struct list command; /* the arguments of `reproduce` */
};

struct cases {
    struct test_case *items;
    size_t count;
};

/* The cases that exist on this release. Fails, naming the line, if a table is not understood. */
struct cases read_cases(const char *directory, struct hotfix_release release);

/* The value of a key such as "@limit", or NULL. */
const char *directive(const struct test_case *test_case, const char *key);

/* The seconds that its job may take. */
double time_limit(const struct test_case *test_case);

/* Whether it runs under an injector, or on a network that is broken on purpose. */
bool needs_injected_fault(const struct test_case *test_case);

/* For a defect that is fixed. */
static inline enum hotfix_id fix_of(const struct defect *defect)
{
    return (enum hotfix_id)(defect - fixed_defects);
}

/* The fix or known defect with this id, or NULL. */
const struct defect *defect_named(const char *id);

#endif
