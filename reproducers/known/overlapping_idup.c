/* SPDX-License-Identifier: BSD-3-Clause */
/* Calls of MPI_Comm_idup on one communicator match in the order in which they were made. In stock,
 * their reductions start whenever a rank makes progress, in another order on each rank. */
#include "reproducers/known/lib/workaround.h"

enum {
    ROUNDS = 20,
    POLLS = 10
};

static bool copies_match(int eager_rank, bool waits_between)
{
    MPI_Comm copies[2];
    MPI_Request requests[2];
    bool match = true;
    MUST(MPI_Comm_idup(MPI_COMM_WORLD, &copies[0], &requests[0]));
    for (int done, i = 0; world_rank == eager_rank && i < POLLS; i++) {
        MPI_Request_get_status(requests[0], &done, MPI_STATUS_IGNORE);
        usleep(1000);
    }
    if (waits_between)
        MUST(MPI_Wait(&requests[0], MPI_STATUS_IGNORE));
    MUST(MPI_Comm_idup(MPI_COMM_WORLD, &copies[1], &requests[1]));
    MUST(MPI_Waitall(2, requests, MPI_STATUSES_IGNORE));
    for (int i = 0; i < 2; i++) {
        int sum = i;
        MUST(MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, copies[i]));
        match &= sum == i * world_size;
        MPI_Comm_free(&copies[i]);
    }
    return match;
}

REPRODUCER(overlapping_idup)
{
    for (int rank = 0; rank < world_size; rank++)
        expect_workaround(copies_match(rank, true));
    reach_defect();
    for (int round = 0; round < ROUNDS; round++)
        expect(copies_match(round % world_size, false), "the two copies are swapped");
}
