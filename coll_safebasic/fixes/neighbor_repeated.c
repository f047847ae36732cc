/* SPDX-License-Identifier: BSD-3-Clause */
/* In a periodic dimension of size 1 or 2 both neighbours are one process. libnbc's
 * nbc_neighbor_alltoall_init, and its v and w forms, deliver that process's two blocks in the order
 * sent, although MPI wants the block sent downward to arrive from above.
 *
 * The blocks are exchanged here. Every rank of a grid has the same dimensions, so all decide alike.
 *
 * Upstream: ompi#14430; fixed on main by pull request ompi#14416. */
#include "coll_safebasic/lib/neighbors.h"
#include "coll_safebasic/lib/tags.h"

static enum diagnosis detect_swapped_blocks(const struct call *call)
{
    const struct neighbors *neighbors = safebasic_neighbors(call);
    if (call->module->neighbors_are_distinct || !OMPI_COMM_IS_CART(call->comm))
        return SOUND;
    for (int i = 0; neighbors && i < neighbors->source_count; i++)
        if (is_repeated(neighbors, i) && bytes_in(block_of(&call->receive, i)) > 0)
            return HIT;
    return PRECAUTION;
}

static enum outcome exchange(struct repair *repair)
{
    return safebasic_exchange_with_neighbors(repair, safebasic_take_tag(&repair->call, 0));
}

static const struct coll_rule swapped_blocks = {
    .phase = ALGORITHM,
    .kinds = NEIGHBOR_ALLTOALLS,
    .forms = LATER,
    .groups = INTRA,
    .triggers = REPEATED_NEIGHBOR,
    .detect = detect_swapped_blocks,
    .repair = exchange,
};

const struct coll_fix neighbor_repeated_fix = {
    .base = {.id = FIX_neighbor_repeated},
    .rules = RULES(&swapped_blocks),
};
