/* The command line after the verb. */
#ifndef TOOL_OPTIONS_H
#define TOOL_OPTIONS_H

#include "tool/lib/support.h"

#include <stdio.h>

enum option_flag {
    OPTION_OMPI = 1 << 0,
    OPTION_FIRST = 1 << 1,
    OPTION_USER = 1 << 2,
    OPTION_DRY_RUN = 1 << 3,
    OPTION_ALL = 1 << 4,
    OPTION_LAUNCHER = 1 << 5,
    OPTION_RANKS = 1 << 6,
    OPTION_JOBS = 1 << 7,
    OPTION_JSON = 1 << 8,
    OPTION_MARKDOWN = 1 << 9,
    OPTION_SHARED = 1 << 10,
    OPTION_PURGE = 1 << 11,
    OPTION_HELP = 1 << 12
};

struct options {
    unsigned given;       /* of enum option_flag */
    const char *ompi;     /* or NULL */
    struct list launcher; /* its words, or none */
    int ranks, jobs;      /* or 0 */
    struct list operands;
};

static inline bool has_option(const struct options *options, enum option_flag flag)
{
    return (options->given & flag) != 0;
}

/* argv[0] is the verb. With `takes_command`, the first operand ends the options. */
struct options parse_options(int argc, char **argv, unsigned allowed, bool takes_command);

void describe_options(FILE *out, unsigned allowed);

#endif
