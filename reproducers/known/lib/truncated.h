/* SPDX-License-Identifier: BSD-3-Clause */
/* A persistent request that has failed. */
#ifndef REPRODUCERS_KNOWN_LIB_TRUNCATED_H
#define REPRODUCERS_KNOWN_LIB_TRUNCATED_H

#include "reproducers/known/lib/workaround.h"

/* Collective on two ranks. The receive has started, and its message is too long. From now on,
 * errors are returned. */
static inline MPI_Request truncated_persistent_receive(void)
{
    static int out[2], in;
    MPI_Request send, receive;
    if (world_size != 2)
        give_up("%s needs 2 ranks", command_line[1]);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    MUST(MPI_Recv_init(&in, 1, MPI_INT, !world_rank, 0, MPI_COMM_WORLD, &receive));
    MUST(MPI_Isend(out, 2, MPI_INT, !world_rank, 0, MPI_COMM_WORLD, &send));
    MUST(MPI_Probe(!world_rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
    MUST(MPI_Start(&receive));
    MUST(MPI_Wait(&send, MPI_STATUS_IGNORE));
    return receive;
}

#endif
