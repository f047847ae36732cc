/* SPDX-License-Identifier: BSD-3-Clause */
/* From 6.0 on, a binding that takes a count has two widths, such as MPI_Bcast and MPI_Bcast_c. A
 * fix that hooks one is written with these names, and hook_hotfix/Makefile.inc compiles it a second
 * time, with HOTFIX_LARGE_BINDINGS set to 1. */
#ifndef HOTFIX_HOST_BINDING_WIDTHS_H
#define HOTFIX_HOST_BINDING_WIDTHS_H

#include "common/host/headers.h"

#ifndef HOTFIX_LARGE_BINDINGS
#define HOTFIX_LARGE_BINDINGS 0
#endif

#if HOTFIX_LARGE_BINDINGS

typedef MPI_Count binding_count_t;
typedef MPI_Aint binding_offset_t;
#define IN_WIDTH(name) WITH_LARGE_SUFFIX(name) /* expands the name first */
#define WITH_LARGE_SUFFIX(name) name##_c

#else

typedef int binding_count_t;
typedef int binding_offset_t;
#define IN_WIDTH(name) name

#endif

#endif
