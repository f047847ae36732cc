/* SPDX-License-Identifier: BSD-3-Clause */
/* The calls that complete a request, and a persistent request that fails. */
#ifndef REPRODUCERS_HOOK_LIB_COMPLETIONS_H
#define REPRODUCERS_HOOK_LIB_COMPLETIONS_H

#include "reproducers/harness.h"

enum completion {
    BY_WAITALL,
    BY_TESTALL,
    BY_TESTANY,
    BY_WAIT, /* from here on, stock loses no error */
    BY_TEST,
    BY_WAITANY,
    BY_WAITSOME,
    BY_TESTSOME,
    COMPLETION_COUNT
};

const char *completion_name(enum completion way);

/* Returns the class of the request's error. `status` may be MPI_STATUS_IGNORE; a call on several
 * requests then says only MPI_ERR_IN_STATUS. */
int complete_by(enum completion way, MPI_Request *request, MPI_Status *status);

/* Whether that result reports a truncation. */
static inline bool shows_truncation(int class, const MPI_Status *status)
{
    return class == MPI_ERR_TRUNCATE || (class == MPI_ERR_IN_STATUS && status == MPI_STATUS_IGNORE);
}

/* Waits until the request has ended, and leaves it active. */
void await_end(MPI_Request request);

/* Collective on two ranks. A persistent receive fails, is completed in this way, and is used
 * again. With `early` it has failed before the call. */
void expect_to_survive_failure(enum completion way, bool with_status, bool early);

#endif
