/* SPDX-License-Identifier: BSD-3-Clause */
/* A library that calls MPI, and is bound lazily. */
#include <mpi.h>

__attribute__((visibility("default"))) __typeof__(MPI_Pack) pack_in_library;

int pack_in_library(const void *data, int count, MPI_Datatype type, void *packed, int size,
                    int *position, MPI_Comm comm)
{
    return MPI_Pack(data, count, type, packed, size, position, comm);
}
