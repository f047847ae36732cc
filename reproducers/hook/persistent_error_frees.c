/* SPDX-License-Identifier: BSD-3-Clause */
/* A persistent request that fails becomes inactive, and can be started again. */
#include "reproducers/hook/lib/completions.h"

/* Two have failed, and each call of MPI_Waitany completes one. */
static void fail_two_at_once(void)
{
    int out[2] = {0}, in[2], index;
    MPI_Request requests[2], send;
    for (int i = 0; i < 2; i++) {
        MUST(MPI_Recv_init(&in[i], 1, MPI_INT, !world_rank, 1, MPI_COMM_WORLD, &requests[i]));
        MUST(MPI_Isend(out, 2, MPI_INT, !world_rank, 1, MPI_COMM_WORLD, &send));
        MUST(MPI_Start(&requests[i]));
        MUST(MPI_Wait(&send, MPI_STATUS_IGNORE));
        await_end(requests[i]);
    }
    for (int i = 0; i < 2; i++)
        expect(MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE) != MPI_SUCCESS && index == i,
               "the failure of request %d is lost", i);
    for (int i = 0; i < 2; i++)
        if (requests[i] != MPI_REQUEST_NULL)
            MUST(MPI_Request_free(&requests[i]));
}

REPRODUCER(persistent_error_frees)
{
    reach_defect();
    for (enum completion way = BY_WAIT; way < COMPLETION_COUNT; way++) {
        expect_to_survive_failure(way, true, false);
        expect_to_survive_failure(way, false, true);
    }
    fail_two_at_once();
}
