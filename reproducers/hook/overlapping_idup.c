/* SPDX-License-Identifier: BSD-3-Clause */
/* Calls of MPI_Comm_idup and other nonblocking collectives on one communicator match in the order
 * in which they were made, whatever progress a rank makes between them. */
#include "reproducers/harness.h"

enum {
    ROUNDS = 20,
    POLLS = 10
};

static void overlap(int eager_rank)
{
    MPI_Comm copies[3];
    MPI_Request requests[3];
    int word = world_rank;
    MUST(MPI_Comm_idup(MPI_COMM_WORLD, &copies[0], &requests[0]));
    for (int done, i = 0; world_rank == eager_rank && i < POLLS; i++) {
        MPI_Request_get_status(requests[0], &done, MPI_STATUS_IGNORE);
        usleep(1000);
    }
    MUST(MPI_Comm_idup(MPI_COMM_WORLD, &copies[1], &requests[1]));
    MUST(MPI_Ibcast(&word, 1, MPI_INT, 1, MPI_COMM_WORLD, &requests[2]));
    MUST(MPI_Comm_dup(MPI_COMM_WORLD, &copies[2]));
    MUST(MPI_Waitall(3, requests, MPI_STATUSES_IGNORE));
    EXPECT_EQUAL(word, 1);
    for (int i = 0; i < 3; i++) {
        int sum = i;
        MUST(MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, copies[i]));
        EXPECT_EQUAL(sum, i * world_size);
        MUST(MPI_Comm_free(&copies[i]));
    }
}

REPRODUCER(overlapping_idup)
{
    need_ranks(2);
    reach_defect();
    for (int round = 0; round < ROUNDS; round++)
        overlap(round % world_size);
}
