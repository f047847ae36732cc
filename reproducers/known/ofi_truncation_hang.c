/* SPDX-License-Identifier: BSD-3-Clause */
/* Messages go on arriving after one that was too long for its buffer. */
#include "reproducers/harness.h"

enum {
    LENGTH = 400
};

REPRODUCER(ofi_truncation_hang)
{
    static char data[LENGTH];
    MPI_Request receive = MPI_REQUEST_NULL;
    if (world_size != 2)
        give_up("ofi_truncation_hang needs 2 ranks");
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    if (world_rank == 1)
        MUST(MPI_Irecv(data, LENGTH / 4, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &receive));
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    reach_defect();
    if (world_rank == 0)
        MUST(MPI_Send(data, LENGTH, MPI_BYTE, 1, 0, MPI_COMM_WORLD));
    else
        EXPECT_EQUAL(MPI_Wait(&receive, MPI_STATUS_IGNORE), MPI_ERR_TRUNCATE);
    MUST(MPI_Barrier(MPI_COMM_WORLD));
}
