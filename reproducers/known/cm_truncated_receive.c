/* SPDX-License-Identifier: BSD-3-Clause */
/* A message that is longer than its buffer is an error of class MPI_ERR_TRUNCATE, and its sender
 * completes. */
#include "reproducers/known/lib/workaround.h"

enum {
    LENGTH = 300000
};

static int memory[LENGTH];

static int transfer(int capacity, bool probes)
{
    MPI_Status status;
    if (world_rank == 0)
        return MPI_Send(memory, LENGTH, MPI_INT, 1, 0, MPI_COMM_WORLD);
    if (probes) {
        MUST(MPI_Probe(0, 0, MPI_COMM_WORLD, &status));
        MPI_Get_count(&status, MPI_INT, &capacity);
    }
    return MPI_Recv(memory, capacity, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

REPRODUCER(cm_truncated_receive)
{
    static const int capacities[] = {LENGTH - 1, 5, 0};
    if (world_size != 2)
        give_up("cm_truncated_receive needs 2 ranks");
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    expect_workaround(transfer(0, true) == MPI_SUCCESS);
    reach_defect();
    for (size_t i = 0; i < sizeof capacities / sizeof *capacities; i++) {
        int status = transfer(capacities[i], false);
        expect(world_rank == 0 ? status == MPI_SUCCESS : is_truncation(status),
               "a buffer of %d items gave the status %d", capacities[i], status);
        MUST(MPI_Barrier(MPI_COMM_WORLD));
    }
}
