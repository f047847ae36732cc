/* SPDX-License-Identifier: BSD-3-Clause */
/* The root of a scatter on an intercommunicator may reuse its buffer as soon as the call returns.
 * The blocks are too large to leave eagerly, and the receivers come late.
 *
 * Arguments: the root group's size; "cold" makes the scatter the first collective. */
#include "reproducers/harness.h"

enum {
    BLOCK = 1 << 18
};

REPRODUCER(inter_scatter_wait)
{
    int cut = (int)number_argument(0, 1), peers;
    MPI_Comm inter = split_intercomm(cut);
    MPI_Comm_remote_size(inter, &peers);
    int *data = scratch((size_t)world_size * BLOCK, sizeof *data);
    /* This leaves null requests where stock looks, so that it returns early and does not crash. */
    if (!has_argument("cold"))
        MPI_Alltoall(data, 1, MPI_INT, data + world_size, 1, MPI_INT, inter);

    reach_defect();
    if (world_rank == cut - 1) {
        for (int i = 0; i < peers * BLOCK; i++)
            data[i] = i;
        MPI_Scatter(data, BLOCK, MPI_INT, NULL, 0, MPI_INT, MPI_ROOT, inter);
        memset(data, 0xff, (size_t)peers * BLOCK * sizeof *data);
    } else if (world_rank < cut) {
        MPI_Scatter(NULL, 0, MPI_INT, NULL, 0, MPI_INT, MPI_PROC_NULL, inter);
    } else {
        usleep(300000);
        MPI_Scatter(NULL, 0, MPI_INT, data, BLOCK, MPI_INT, cut - 1, inter);
        for (int i = 0; i < BLOCK; i++)
            EXPECT_EQUAL(data[i], (world_rank - cut) * BLOCK + i);
    }
    MPI_Comm_free(&inter);
}
