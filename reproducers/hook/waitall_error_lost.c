/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_Waitall reports a request that has failed before the call, with or without statuses. */
#include "reproducers/hook/lib/completions.h"

REPRODUCER_STARTED(waitall_error_lost, WITH_THREADS)
{
    int out[2] = {0}, in;
    MPI_Request request, send;
    MPI_Status status, *forms[] = {MPI_STATUS_IGNORE, &status};
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    reach_defect();
    for (int i = 0; i < 2; i++) {
        MUST(MPI_Isend(out, 2, MPI_INT, world_rank, 0, MPI_COMM_WORLD, &send));
        MUST(MPI_Irecv(&in, 1, MPI_INT, world_rank, 0, MPI_COMM_WORLD, &request));
        MUST(MPI_Wait(&send, MPI_STATUS_IGNORE));
        await_end(request);
        expect(shows_truncation(complete_by(BY_WAITALL, &request, forms[i]), forms[i]),
               "the message was cut in silence");
    }
}
