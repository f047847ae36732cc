/* SPDX-License-Identifier: BSD-3-Clause */
/* The calls of MPI 4 that the reproducers of requests make. On an older MPI they give up. */
#ifndef REPRODUCERS_HOOK_LIB_MPI_4_H
#define REPRODUCERS_HOOK_LIB_MPI_4_H

#include "reproducers/harness.h"

#if OMPI_MAJOR_VERSION < 5
static inline int missing_call(int unused, ...)
{
    (void)unused;
    give_up("this MPI lacks a call of MPI 4");
}
#define MPI_Psend_init(...) missing_call(0, __VA_ARGS__)
#define MPI_Precv_init(...) missing_call(0, __VA_ARGS__)
#define MPI_Pready(...) missing_call(0, __VA_ARGS__)
#define MPI_Pready_list(...) missing_call(0, __VA_ARGS__)
#define MPI_Pready_range(...) missing_call(0, __VA_ARGS__)
#define MPI_Parrived(...) missing_call(0, __VA_ARGS__)
#define MPI_Isendrecv(...) missing_call(0, __VA_ARGS__)
#define MPI_Isendrecv_replace(...) missing_call(0, __VA_ARGS__)
#endif

#endif
