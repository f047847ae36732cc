/* SPDX-License-Identifier: BSD-3-Clause */
/* What the harness's main function needs of verdict.c. The reproducers' part is in harness.h. */
#ifndef REPRODUCERS_VERDICT_H
#define REPRODUCERS_VERDICT_H

enum {
    EXIT_WRONG = 1,
    EXIT_ERROR = 2,
    EXIT_HANG = 3,
    EXIT_USAGE = 64
};

void prepare_watchdog(void);

/* Open MPI's own message about a fatal error is often lost, and the class with it. */
void report_fatal_errors(void);

/* MPI_Finalize is slow on a busy machine, so it gets more time. */
void before_finalize(void);

/* Stops the watchdog, prints PASS if this is a good run, and returns the exit status. */
int conclude(void);

#endif
