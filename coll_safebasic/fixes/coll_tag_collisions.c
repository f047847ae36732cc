/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi_coll_base_nbc_reserve_tags counts through tags that Open MPI also uses to build
 * communicators, and under pml/ucx on into the user's. The tags of
 * mca_coll_basic_neighbor_alltoall_cart and its like lie near -2^30, and pml/ucx keeps 24 bits of
 * them, which makes the first two the user's tags 1 and 0.
 *
 * The counter is moved past the former, and wraps before the latter. The exchange on a grid is made
 * here, with another tag.
 *
 * Upstream: ompi#13918; commit 9b71f55931 mends the collision with MPI_Dist_graph_create. */
#include "coll_safebasic/lib/neighbors.h"
#include "coll_safebasic/lib/stock_parameters.h"
#include "coll_safebasic/lib/tags.h"

enum {
    TAGS_OF_A_CONSTRUCTOR = 8 /* it seldom takes more from the communicator that it starts from */
};

/* Most communicators pass the graphs' tags with no harm, so detect_graph reports those. */
static enum diagnosis detect_unusable_tag(const struct call *call)
{
    int tag = *call->module->next_tag;
    if (safebasic_usable_tag(tag) == tag)
        return SOUND;
    /* The constructors send with theirs between groups, or beside a request that lasts. */
    bool meets_constructor = safebasic_stock.facts.constructors_share_tags &&
                             tag <= HIGHEST_CONSTRUCTOR_TAG && tag >= LOWEST_CONSTRUCTOR_TAG &&
                             (call->module->inter || call->form == PERSISTENT);
    return meets_constructor || tag <= safebasic_first_ambiguous_tag() ? EXPOSED : PRECAUTION;
}

static enum outcome skip_tags(struct repair *repair)
{
    safebasic_skip_unusable_tags(repair->call.module);
    return PASSED_ON;
}

static const struct coll_rule counter = {
    .phase = FIRST,
    .kinds = EVERY_KIND,
    .forms = LATER,
    .groups = INTRA_AND_INTER,
    .triggers = TAG_ALARM,
    .detect = detect_unusable_tag,
    .repair = skip_tags,
};

static bool graphs_share_tags(void)
{
    return safebasic_stock.facts.graphs_share_tags;
}

/* mca_topo_base_dist_graph_distribute opens with this very call. It is at risk from the time when
 * collectives are about to take its tags. The rule above has then done the repair. */
static enum diagnosis detect_graph(const struct call *call)
{
    bool makes_graph =
        call->receive.count == 2 && call->receive.type == MPI_INT && call->op == MPI_SUM;
    return makes_graph && *call->module->next_tag <= HIGHEST_GRAPH_TAG + TAGS_OF_A_CONSTRUCTOR
               ? EXPOSED
               : SOUND;
}

static const struct coll_rule graph_creation = {
    .phase = FIRST,
    .kinds = ONLY(REDUCE_SCATTER_BLOCK),
    .forms = NOW,
    .groups = INTRA,
    .is_needed = graphs_share_tags,
    .triggers = IN_PLACE,
    .detect = detect_graph,
};

/* The user would have to receive with one of those tags meanwhile. */
static enum diagnosis detect_grid(const struct call *call)
{
    return OMPI_COMM_IS_CART(call->comm) ? EXPOSED : SOUND;
}

static enum outcome exchange(struct repair *repair)
{
    return safebasic_exchange_with_neighbors(repair, MCA_COLL_BASE_TAG_ALLTOALL);
}

static const struct coll_rule grid_tags = {
    .phase = ALGORITHM,
    .kinds = NEIGHBORS,
    .forms = NOW,
    .groups = INTRA,
    .is_needed = safebasic_tags_are_narrow,
    .triggers = ANY_CALL,
    .detect = detect_grid,
    .repair = exchange,
};

const struct coll_fix coll_tag_collisions_fix = {
    .base = {.id = FIX_coll_tag_collisions},
    .rules = RULES(&counter, &graph_creation, &grid_tags),
};
