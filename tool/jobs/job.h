/* SPDX-License-Identifier: BSD-3-Clause */
/* Runs a job under a time limit, and leaves nothing of it behind. */
#ifndef TOOL_JOB_H
#define TOOL_JOB_H

#include "tool/lib/support.h"

#include <sys/types.h>

struct job {
    struct list command;
    struct list environment; /* changes; see capture.h */
    double limit;            /* in seconds */
    bool stays_here;         /* on this machine, so it can work in a private directory */
    const char *files_in;    /* where it gets a private directory for its files, or NULL */
    /* Three descriptors, for standard input, output and error. With NULL the job reads nothing,
     * and the result has its output. */
    const int *streams;
};

enum {
    JOB_CANNOT_MAKE_NAMESPACES = 77,
    JOB_TIMED_OUT = 124,
    JOB_NOT_STARTED = 127
};

struct job_result {
    int status;
    const char *output; /* standard output and error together */
    double seconds;
};

struct job_result run_job(const struct job *job);

/* The end of a job's output, indented, for an error message. */
char *last_lines(const char *output);

/* From now on SIGINT, SIGTERM and SIGHUP only stop the running job and make `interrupted` true,
 * so that the caller can clean up. */
void catch_interruptions(void);
bool interrupted(void);

/* Dies of the signal that was caught, if there was one. */
void end_if_interrupted(void);

/* Like fork, but the child is interrupted when its parent dies. */
pid_t fork_dependent(void);

/* Whether the child has ended. It passes an interruption on, and does not wait. */
bool child_has_ended(pid_t child, int *status);

double seconds_now(void);
void pause_briefly(void);

#endif
