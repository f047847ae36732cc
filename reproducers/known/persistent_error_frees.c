/* SPDX-License-Identifier: BSD-3-Clause */
/* A persistent request that fails becomes inactive, and can be started again. Stock frees it on the
 * way to the error handler. */
#include "reproducers/known/lib/truncated.h"

REPRODUCER(persistent_error_frees)
{
    MPI_Request request = truncated_persistent_receive();
    reach_defect();
    if (!is_truncation(MPI_Wait(&request, MPI_STATUS_IGNORE)))
        give_up("the receive did not fail");
    if (request == MPI_REQUEST_NULL)
        must_succeed(MPI_Start(&request), "MPI_Start");
    else
        MUST(MPI_Request_free(&request));
}
