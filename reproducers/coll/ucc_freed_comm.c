/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_Comm_free only marks a communicator, and its pending collectives end as usual. */
#include "reproducers/harness.h"

REPRODUCER(ucc_freed_comm)
{
    MPI_Comm copy;
    MPI_Request request;
    int one = 1, sum = 0;
    need_ranks(2);
    MUST(MPI_Comm_dup(MPI_COMM_WORLD, &copy));
    reach_defect();
    /* The others start later than rank 0, so its collective is still pending. */
    if (world_rank > 0)
        MUST(MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
    MUST(MPI_Iallreduce(&one, &sum, 1, MPI_INT, MPI_SUM, copy, &request));
    for (int rank = 1; world_rank == 0 && rank < world_size; rank++)
        MUST(MPI_Send(NULL, 0, MPI_INT, rank, 0, MPI_COMM_WORLD));
    MUST(MPI_Comm_free(&copy));
    MUST(MPI_Wait(&request, MPI_STATUS_IGNORE));
    EXPECT_EQUAL(sum, world_size);
}
