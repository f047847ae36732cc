/* SPDX-License-Identifier: BSD-3-Clause */
/* mpi_assert_allow_overtaking only relaxes the order of messages. MPI_Comm_set_info need not
 * synchronise, so the hint may come and go while messages are under way, and none is lost.
 *
 * Argument: "together" only gives the hint when the communicator is made. */
#include "reproducers/harness.h"

static void use(MPI_Comm comm)
{
    int one = 1, sum = 0;
    MUST(MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, comm));
    EXPECT_EQUAL(sum, world_size);
}

/* Rank 1 changes the hint after a message has arrived that rank 0 sent under the new value. */
static void change_out_of_step(MPI_Comm comm, MPI_Info info, const char *value)
{
    int word = world_rank == 0 ? 42 : 0;
    MPI_Request send = MPI_REQUEST_NULL;
    MPI_Info_set(info, "mpi_assert_allow_overtaking", value);
    if (world_rank == 1)
        MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MUST(MPI_Comm_set_info(comm, info));
    if (world_rank == 0) {
        MPI_Isend(&word, 1, MPI_INT, 1, 0, comm, &send);
        MPI_Send(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
    } else if (world_rank == 1) {
        MUST(MPI_Recv(&word, 1, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE));
        EXPECT_EQUAL(word, 42);
    }
    MPI_Wait(&send, MPI_STATUS_IGNORE);
    use(comm);
}

REPRODUCER(overtaking_hint)
{
    MPI_Comm comm;
    MPI_Info info;
    need_ranks(2);
    MPI_Info_create(&info);
    MPI_Info_set(info, "mpi_assert_allow_overtaking", "true");
    MUST(MPI_Comm_dup_with_info(MPI_COMM_WORLD, info, &comm));
    reach_defect();
    use(comm);
    use(comm);
    if (!has_argument("together")) {
        change_out_of_step(comm, info, "false");
        change_out_of_step(comm, info, "true");
    }
    MPI_Comm_free(&comm);
    MPI_Info_free(&info);
}
