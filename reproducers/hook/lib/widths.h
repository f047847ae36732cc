/* SPDX-License-Identifier: BSD-3-Clause */
/* For the reproducers that large_bindings.c repeats: what their calls take by address. */
#ifndef REPRODUCERS_HOOK_LIB_WIDTHS_H
#define REPRODUCERS_HOOK_LIB_WIDTHS_H

#include <mpi.h>

#ifdef LARGE_BINDINGS
typedef MPI_Count count_type;
typedef MPI_Aint displacement_type;
#else
typedef int count_type;
typedef int displacement_type;
#endif

#endif
