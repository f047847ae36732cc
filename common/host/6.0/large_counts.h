/* SPDX-License-Identifier: BSD-3-Clause */
/* How Open MPI 6.0 passes counts and displacements to its components. A count is a size_t, and an
 * array is one word that also says whether the entries are ints or, from a large-count call, wider.
 * common/host/int_counts.h explains the names. */
#ifndef HOTFIX_HOST_LARGE_COUNTS_H
#define HOTFIX_HOST_LARGE_COUNTS_H

#include "common/host/headers.h"

enum {
    HOTFIX_HAS_LARGE_CALLS = 1
};

typedef size_t hotfix_count_t;
typedef ptrdiff_t hotfix_unit_t;

typedef ompi_count_array_t hotfix_counts_t;
typedef ompi_disp_array_t hotfix_offsets_t, hotfix_wide_offsets_t;

static inline hotfix_count_t hotfix_count_at(hotfix_counts_t counts, int index)
{
    return ompi_count_array_get(counts, (size_t)index);
}

static inline ptrdiff_t hotfix_offset_at(hotfix_offsets_t offsets, int index)
{
    return ompi_disp_array_get(offsets, (size_t)index);
}

static inline ptrdiff_t hotfix_wide_offset_at(hotfix_wide_offsets_t offsets, int index)
{
    return hotfix_offset_at(offsets, index);
}

static inline hotfix_counts_t hotfix_counts_of(const hotfix_count_t *counts)
{
    return ompi_count_array_create_c(counts);
}

static inline hotfix_offsets_t hotfix_offsets_of(const int *offsets)
{
    return ompi_disp_array_create(offsets);
}

/* Only this series has it. It is weak, so that the plugins load in another. */
#pragma weak PMPI_Type_create_hindexed_c

static inline int hotfix_create_hindexed(int count, const hotfix_count_t *lengths,
                                         const MPI_Aint *offsets, ompi_datatype_t *element,
                                         ompi_datatype_t **type)
{
    _Static_assert(sizeof *lengths == sizeof(MPI_Count) && sizeof *offsets == sizeof(MPI_Count),
                   "the arrays serve as they are");
    return PMPI_Type_create_hindexed_c(count, (const MPI_Count *)lengths,
                                       (const MPI_Count *)offsets, element, type);
}

static inline int hotfix_call_it_contiguous(ompi_datatype_t *type, int count,
                                            ompi_datatype_t *element)
{
    const ompi_count_array_t integers = ompi_count_array_create(&count);
    return ompi_datatype_set_args(type, 1, 0, &integers, 0, OMPI_DISP_ARRAY_NULL, 1, &element,
                                  MPI_COMBINER_CONTIGUOUS);
}

#endif
