/* SPDX-License-Identifier: BSD-3-Clause */
/* How Open MPI 4.1 and 5.0 pass counts and displacements to their components: as ints.
 * 6.0/large_counts.h has the same names. */
#ifndef HOTFIX_HOST_INT_COUNTS_H
#define HOTFIX_HOST_INT_COUNTS_H

#include "common/host/headers.h"

enum {
    HOTFIX_HAS_LARGE_CALLS = 0 /* MPI_Bcast_c and its like */
};

typedef int hotfix_count_t;
typedef int hotfix_unit_t; /* a window's displacement unit, or a vector's stride */

/* Arrays. A zero stands for none, and only the functions below look inside. */
typedef const int *hotfix_counts_t, *hotfix_offsets_t;
typedef const MPI_Aint *hotfix_wide_offsets_t; /* of MPI_Neighbor_alltoallw */

static inline hotfix_count_t hotfix_count_at(hotfix_counts_t counts, int index)
{
    return counts[index];
}

static inline ptrdiff_t hotfix_offset_at(hotfix_offsets_t offsets, int index)
{
    return offsets[index];
}

static inline ptrdiff_t hotfix_wide_offset_at(hotfix_wide_offsets_t offsets, int index)
{
    return offsets[index];
}

static inline hotfix_counts_t hotfix_counts_of(const hotfix_count_t *counts)
{
    return counts;
}

static inline hotfix_offsets_t hotfix_offsets_of(const int *offsets)
{
    return offsets;
}

/* MPI_Type_create_hindexed, for lengths of any count. */
static inline int hotfix_create_hindexed(int count, const hotfix_count_t *lengths,
                                         const MPI_Aint *offsets, ompi_datatype_t *element,
                                         ompi_datatype_t **type)
{
    return PMPI_Type_create_hindexed(count, lengths, offsets, element, type);
}

/* Records that `type` came from MPI_Type_contiguous with these arguments. */
static inline int hotfix_call_it_contiguous(ompi_datatype_t *type, int count,
                                            ompi_datatype_t *element)
{
    const int32_t *integers = &count;
    return ompi_datatype_set_args(type, 1, &integers, 0, NULL, 1, &element,
                                  MPI_COMBINER_CONTIGUOUS);
}

#endif
