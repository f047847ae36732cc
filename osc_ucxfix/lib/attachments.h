/* SPDX-License-Identifier: BSD-3-Clause */
/* The rules of attach and detach that do not depend on how memory is reached. */
#ifndef OSC_UCXFIX_ATTACHMENTS_H
#define OSC_UCXFIX_ATTACHMENTS_H

#include "osc_ucxfix/lib/range_map.h"

#include <mpi.h>

/* MPI_SUCCESS, or the class of the error in attaching this beside `regions`. */
static inline int attachment_check(const struct range_map *regions, uint64_t base, uint64_t size)
{
    if ((int64_t)size < 0)
        return MPI_ERR_SIZE;
    if (base + size < base || (size && range_map_overlaps(regions, base, size)))
        return MPI_ERR_RMA_ATTACH;
    return MPI_SUCCESS;
}

/* Regions of no bytes overlap nothing, so any number may share a base with others. They have a map
 * of their own, whose sizes count them. */
#define NO_EMPTY_REGIONS ((struct range_map){.stride = sizeof(struct range)})

static inline int attach_empty(struct range_map *empties, uint64_t base)
{
    struct range *tally = range_map_find(empties, base);
    if (!tally && !(tally = range_map_insert(empties, base, 0)))
        return MPI_ERR_RMA_ATTACH;
    tally->size++;
    return MPI_SUCCESS;
}

/* Try this first: where a base is ambiguous, the memory then stays reachable. */
static inline bool detach_empty(struct range_map *empties, uint64_t base)
{
    struct range *tally = empties->count ? range_map_find(empties, base) : NULL;
    if (!tally)
        return false;
    if (--tally->size == 0)
        range_map_remove(empties, base);
    return true;
}

#endif
