/* SPDX-License-Identifier: BSD-3-Clause */
/* Runs the user's command once, on stock or with some fixes, and judges the run. */
#ifndef TOOL_RUNS_H
#define TOOL_RUNS_H

#include "tool/diagnose/evidence.h"

#include <sys/types.h>

enum {
    FIRST_LIMIT = 600, /* seconds, unless the user gives a limit or a run has passed */
    SLOWDOWN_ALLOWED = 5,
    SECONDS_TO_SPARE = 60
};

struct experiment {
    struct list command, expect; /* `expect` may have no words */
    const char *ompi;            /* the prefix that the user named, or NULL */
    int limit;                   /* in seconds, or 0 */
    hotfix_set candidates;       /* "all fixes" */
    const char *directory;       /* for the output of the runs */
    off_t input_start;           /* in standard input, or -1 if that is no file */

    int runs;
    double slowest_pass; /* in seconds, or 0 */
    struct evidence evidence;
};

/* The runs in one configuration. */
struct sample {
    bool is_stock;
    hotfix_set fixes;
    int runs, failures, timeouts;
    struct list ways; /* in which they failed, without repeats */
};

/* Prints a line about the run. Ends the program on an interruption, or if a command cannot start.
 */
void run_once(struct experiment *experiment, struct sample *sample);

#endif
