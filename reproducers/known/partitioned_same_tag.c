/* SPDX-License-Identifier: BSD-3-Clause */
/* A partitioned send never matches an ordinary receive. Stock's part/persist sends its set-up as an
 * ordinary message, with the user's tag on the user's communicator. */
#include "reproducers/known/lib/partitioned.h"

static bool leaves_receive_alone(MPI_Comm comm)
{
    int in[BUFFER_INTS], count = 1;
    MPI_Request pending = MPI_REQUEST_NULL;
    MPI_Status status;
    if (world_rank == 1)
        MUST(MPI_Irecv(in, BUFFER_INTS, MPI_INT, 0, PARTITIONED_TAG, MPI_COMM_WORLD, &pending));
    struct transfer transfer = prepare_transfer(!world_rank, 1, MPI_INT, comm);
    if (world_rank == 0)
        MUST(MPI_Send(&count, 1, MPI_INT, 1, PARTITIONED_TAG, MPI_COMM_WORLD));
    MUST(MPI_Wait(&pending, &status));
    if (world_rank == 1)
        MUST(MPI_Get_count(&status, MPI_INT, &count));
    MUST(MPI_Bcast(&count, 1, MPI_INT, 1, MPI_COMM_WORLD));
    return count == 1 && complete_transfer(transfer, PARTITIONS, 1);
}

REPRODUCER(partitioned_same_tag)
{
    MPI_Comm separate;
    MUST(MPI_Comm_dup(MPI_COMM_WORLD, &separate));
    expect_workaround(leaves_receive_alone(separate));
    reach_defect();
    expect(leaves_receive_alone(MPI_COMM_WORLD), "the receive got a message that nobody sent");
}
