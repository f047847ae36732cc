/* SPDX-License-Identifier: BSD-3-Clause */
/* A directed graph in which each rank has an edge to the next, but the last rank has no edge. */
#ifndef REPRODUCERS_HOOK_LIB_CHAIN_H
#define REPRODUCERS_HOOK_LIB_CHAIN_H

#include "reproducers/coll/lib/forms.h"

struct chain {
    MPI_Comm comm;
    int sends, receives; /* this rank's numbers of edges */
};

static inline struct chain make_chain(void)
{
    struct chain chain = {.sends = world_rank<world_size - 2, .receives = world_rank> 0 &&
                                   world_rank < world_size - 1};
    int previous = world_rank - 1, next = world_rank + 1, weight = 1;
    need_ranks(3);
    MUST(MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, chain.receives, &previous, &weight,
                                        chain.sends, &next, &weight, MPI_INFO_NULL, false,
                                        &chain.comm));
    return chain;
}

#endif
