/* SPDX-License-Identifier: BSD-3-Clause */
/* A library that calls MPI, and is bound lazily. */
#include <mpi.h>

__attribute__((visibility("default"))) int set_in_library(MPI_Info info, const char *key,
                                                          const char *value);

int set_in_library(MPI_Info info, const char *key, const char *value)
{
    return MPI_Info_set(info, key, value);
}
