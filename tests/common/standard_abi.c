/* SPDX-License-Identifier: BSD-3-Clause */
/* A job without the harness, which a test compiles for MPI's standard ABI. */
#include <mpi.h>
#include <stddef.h>

int main(void)
{
    int size, sum = 1;
    MPI_Init(NULL, NULL);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    MPI_Finalize();
    return sum != size;
}
