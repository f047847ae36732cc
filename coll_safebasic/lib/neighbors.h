/* SPDX-License-Identifier: BSD-3-Clause */
/* A process's neighbours in its communicator's topology. */
#ifndef SAFEBASIC_NEIGHBORS_H
#define SAFEBASIC_NEIGHBORS_H

#include "coll_safebasic/lib/descriptor.h"

struct neighbors {
    int source_count, destination_count;
    int ranks[]; /* the sources, then the destinations */
};

/* NULL without memory. It also sets module->neighbors_are_distinct. */
const struct neighbors *safebasic_neighbors(const struct call *call);

/* On a Cartesian grid: whether the other neighbour in this one's dimension is the same process. */
static inline bool is_repeated(const struct neighbors *neighbors, int index)
{
    const int *ranks = neighbors->ranks;
    return ranks[index] == ranks[index ^ 1] && ranks[index] != MPI_PROC_NULL;
}

/* The call's own exchange, on a grid or a distributed graph. It sends no empty message. All have
 * one tag, so those between two processes pair up in order. MPI wants the block sent downward on a
 * grid to arrive from above, so the two receives of a dimension are posted the other way round. */
enum outcome safebasic_exchange_with_neighbors(struct repair *repair, int tag);

#endif
