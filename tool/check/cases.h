/* The installed tables of cases, whose format docs/adding-a-fix.md describes. */
#ifndef TOOL_CASES_H
#define TOOL_CASES_H

#include "tool/lib/support.h"

struct test_case {
    const char *fix; /* NULL for a guard, which stock passes and a fix might break */
    const char *ranks;
    const char *name;
    struct list settings; /* each KEY=VALUE; later ones override earlier ones */
    struct list command;  /* the arguments of `reproduce` */
};

struct cases {
    struct test_case *items;
    size_t count;
};

/* Fails, naming the line, if a table is not understood. */
struct cases read_cases(const char *directory);

/* The value of a key such as "@limit", or NULL. */
const char *directive(const struct test_case *test_case, const char *key);

/* The seconds that its job may take. */
double time_limit(const struct test_case *test_case);

#endif
