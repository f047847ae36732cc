/* SPDX-License-Identifier: BSD-3-Clause */
/* The whole catalogue: the fixes with the text that the plugins leave out, and the defects that we
 * know and do not fix. */
#ifndef TOOL_DEFECTS_H
#define TOOL_DEFECTS_H

#include "common/catalogue.h"
#include "tool/lib/support.h"

struct defect {
    /* These are as in struct hotfix_entry. */
    const char *id;
    const char *releases;
    const char *symptom;
    enum hotfix_consequence consequences[HOTFIX_MOST_CONSEQUENCES];
    /* So are these, which only a fix has. */
    enum hotfix_plugin plugin;
    enum hotfix_scope scope;
    enum hotfix_default by_default;
    const char *cannot_observe;
    const char *cannot_repair;
    enum hotfix_way way;

    const char *calls;    /* the MPI calls that go wrong or lead to it, separated by spaces */
    const char *classes;  /* the error classes that a user sees, separated by spaces, or NULL */
    const char *messages; /* pieces of errors and backtraces, one on each line, or NULL */

    /* These are whole sentences. */
    const char *affected;   /* what a program or a site must do to meet it */
    const char *workaround; /* what avoids it without a fix */
    const char *obstacle;   /* why it is not fixed; NULL for a fix */

    const char *upstream; /* the reports and commits in open-mpi/ompi, or "no report found." */
    int report;           /* the number of the main report, or 0 */
};

/* Indexed by enum hotfix_id. */
extern const struct defect fixed_defects[HOTFIX_COUNT];

extern const struct defect known_defects[];
extern const size_t known_defect_count;

/* Walks the fixes and then the known defects, from NULL to NULL. */
const struct defect *next_defect(const struct defect *previous);

/* Such as "crash" and "hang", the worst first. */
struct list consequences_of(const struct defect *defect);

/* The pieces of a field that may be NULL. */
struct list calls_of(const struct defect *defect);
struct list classes_of(const struct defect *defect);
struct list messages_of(const struct defect *defect);

/* The web address of its main report, or NULL. */
char *report_address(const struct defect *defect);

/* Its reproducer's file in our source. */
char *reproducer_source(const struct defect *defect);

/* Whether the plugins have a fix for it, even one that only detects. */
static inline bool is_fixed(const struct defect *defect)
{
    return !defect->obstacle;
}

static inline bool is_repaired(const struct defect *defect)
{
    return is_fixed(defect) && !defect->cannot_repair;
}

#endif
