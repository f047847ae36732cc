/* SPDX-License-Identifier: BSD-3-Clause */
/* With fault tolerance on, a job outlives a rank: calls that need the lost rank return an error,
 * and the communicator that is shrunk to the survivors works like any other. */
#include "reproducers/harness.h"

#include <signal.h>

/* Only 5.0 has these, and only if it was built with fault tolerance. */
__attribute__((weak)) int MPIX_Comm_revoke(MPI_Comm comm);
__attribute__((weak)) int MPIX_Comm_shrink(MPI_Comm comm, MPI_Comm *survivors);

enum {
    INTS = 20000
};

/* Each rank sends every other int, and receives them packed. */
static int gather_columns(MPI_Comm comm, int *all)
{
    static int mine[2 * INTS];
    MPI_Datatype column;
    MPI_Type_vector(INTS, 1, 2, MPI_INT, &column);
    MPI_Type_commit(&column);
    for (int i = 0; i < 2 * INTS; i++)
        mine[i] = world_rank * 2 * INTS + i;
    int status = MPI_Allgather(mine, 1, column, all, INTS, MPI_INT, comm);
    MPI_Type_free(&column);
    return status;
}

static void use(MPI_Comm survivors, int *all)
{
    MPI_Comm copy;
    MPI_Request request;
    int count = 1;
    MUST(MPI_Comm_dup(survivors, &copy));
    MUST(gather_columns(copy, all));
    for (int i = 0; i < (world_size - 1) * INTS; i++)
        EXPECT_EQUAL(all[i], 2 * i);
    MUST(MPI_Iallreduce(MPI_IN_PLACE, &count, 1, MPI_INT, MPI_SUM, copy, &request));
    MUST(MPI_Wait(&request, MPI_STATUS_IGNORE));
    EXPECT_EQUAL(count, world_size - 1);
    MUST(MPI_Comm_free(&copy));
}

REPRODUCER(survivors_go_on)
{
    int *all = scratch((size_t)world_size, INTS * sizeof(int));
    MPI_Comm work, survivors;
    need_ranks(3);
    if (!MPIX_Comm_revoke || !MPIX_Comm_shrink)
        give_up("this Open MPI has no fault tolerance");
    MPI_Comm_dup(MPI_COMM_WORLD, &work);
    MPI_Comm_set_errhandler(work, MPI_ERRORS_RETURN);

    /* The last rank goes only when all have their communicator. */
    MUST(MPI_Gather(&world_rank, 1, MPI_INT, all, 1, MPI_INT, world_size - 1, MPI_COMM_WORLD));
    if (world_rank == world_size - 1)
        raise(SIGKILL);
    expect(gather_columns(work, all) != MPI_SUCCESS, "an allgather succeeded without a rank");
    MPIX_Comm_revoke(work);
    MUST(MPIX_Comm_shrink(work, &survivors));
    use(survivors, all);
    MUST(MPI_Comm_free(&work));
}
