/* SPDX-License-Identifier: BSD-3-Clause */
/* Not a valid program: rank 0 sends messages that the last rank never receives. They must neither
 * pile up nor appear on the next communicator, which has the same context id.
 *
 * Argument: "from_group" makes the first communicator with MPI_Comm_create_from_group. */
#include "reproducers/pml/lib/constructors.h"

static MPI_Comm copy_of_world(void)
{
    MPI_Comm comm;
#if OMPI_MAJOR_VERSION >= 5
    if (has_argument("from_group")) {
        MPI_Group everyone;
        MPI_Comm_group(MPI_COMM_WORLD, &everyone);
        MUST(MPI_Comm_create_from_group(everyone, "copy", MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm));
        MPI_Group_free(&everyone);
        return comm;
    }
#endif
    MUST(MPI_Comm_dup(MPI_COMM_WORLD, &comm));
    return comm;
}

REPRODUCER(abandoned_messages)
{
    MPI_Comm comm = copy_of_world();
    if (world_rank != 0)
        MPI_Comm_free(&comm);
    MPI_Barrier(MPI_COMM_WORLD);
    for (int i = 0; world_rank == 0 && i < 200; i++)
        MUST(MPI_Send(&i, 1, MPI_INT, world_size - 1, FIRST_MESSAGES, comm));
    if (world_rank == 0)
        MPI_Comm_free(&comm);
    for (int i = 0; i < 10; i++)
        MUST(MPI_Barrier(MPI_COMM_WORLD));
    MUST(MPI_Comm_dup(MPI_COMM_WORLD, &comm));
    exchange_first_messages(comm, "the next communicator", 0);
    MPI_Comm_free(&comm);
}
