/* neighbor_repeated: in a periodic dimension of size 1 or 2 both neighbours are one process, and
 * libnbc delivers its two blocks in the order sent. MPI wants the block sent downward to arrive
 * from above, so here the receives of each dimension are posted the other way round.
 *
 * The same exchange serves two other fixes, at the end of this file. */
#include "coll_safebasic/neighbors.h"

#include "coll_safebasic/fixes.h"

#include <stdlib.h>

static void count_neighbors(ompi_communicator_t *comm, int *sources, int *destinations)
{
    int weighted;
    if (OMPI_COMM_IS_DIST_GRAPH(comm)) {
        PMPI_Dist_graph_neighbors_count(comm, sources, destinations, &weighted);
        return;
    }
    if (OMPI_COMM_IS_GRAPH(comm)) {
        PMPI_Graph_neighbors_count(comm, comm->c_my_rank, sources);
    } else if (OMPI_COMM_IS_CART(comm)) {
        PMPI_Cartdim_get(comm, sources);
        *sources *= 2;
    }
    *destinations = *sources;
}

/* No fix needs the ranks of a graph that is not distributed. */
static void list_neighbors(ompi_communicator_t *comm, struct neighbors *neighbors)
{
    int *sources = neighbors->ranks, *destinations = sources + neighbors->source_count;
    int *volatile no_weights = MPI_UNWEIGHTED; /* GCC would take the constant for an empty array */
    if (OMPI_COMM_IS_DIST_GRAPH(comm))
        PMPI_Dist_graph_neighbors(comm, neighbors->source_count, sources, no_weights,
                                  neighbors->destination_count, destinations, no_weights);
    for (int i = 0; OMPI_COMM_IS_CART(comm) && i < neighbors->source_count; i += 2) {
        PMPI_Cart_shift(comm, i / 2, 1, &sources[i], &sources[i + 1]);
        destinations[i] = sources[i];
        destinations[i + 1] = sources[i + 1];
        neighbors->two_sided |= sources[i] == sources[i + 1] && sources[i] != MPI_PROC_NULL;
    }
}

const struct neighbors *safebasic_neighbors(struct repair *repair)
{
    static const struct neighbors none;
    safebasic_module_t *module = repair->call.module;
    if (module->neighbors)
        return module->neighbors;
    int sources = 0, destinations = 0;
    count_neighbors(repair->call.comm, &sources, &destinations);
    struct neighbors *neighbors =
        malloc(sizeof *neighbors + ((size_t)sources + (size_t)destinations) * sizeof(int));
    if (!neighbors) {
        repair->plan.error = MPI_ERR_NO_MEM;
        return &none;
    }
    *neighbors = (struct neighbors){sources, destinations, false};
    list_neighbors(repair->call.comm, neighbors);
    return module->neighbors = neighbors;
}

/* All messages have one tag, so those between two processes pair up in order. */
static enum outcome exchange(struct repair *repair, int tag)
{
    const struct call *call = &repair->call;
    const struct neighbors *neighbors = safebasic_neighbors(repair);
    int flip = OMPI_COMM_IS_CART(call->comm) ? 1 : 0;
    for (int i = 0; i < neighbors->source_count; i++) {
        struct block block = block_of(&call->receive, i ^ flip);
        int source = neighbors->ranks[i ^ flip];
        if (source != MPI_PROC_NULL && bytes_in(block) > 0)
            safebasic_plan_receive(&repair->plan, block, source, tag, call->comm);
    }
    for (int i = 0; i < neighbors->destination_count; i++) {
        struct block block = block_of(&call->send, is_kind(call, NEIGHBOR_ALLTOALLS) ? i : 0);
        int destination = neighbors->ranks[neighbors->source_count + i];
        if (destination != MPI_PROC_NULL && bytes_in(block) > 0)
            safebasic_plan_send(&repair->plan, block, destination, tag, call->comm);
    }
    return REPLACED;
}

/* Every rank of a grid has the same dimensions, so all decide alike. */
enum outcome safebasic_fix_repeated_neighbors(struct repair *repair)
{
    const struct call *call = &repair->call;
    if (OMPI_COMM_IS_CART(call->comm) && safebasic_neighbors(repair)->two_sided) {
        hotfix_count(FIX_neighbor_repeated);
        return exchange(repair, safebasic_take_tag(call, 0));
    }
    if (!repair->plan.error)
        call->module->routine[NONBLOCKING] |= NEIGHBOR_ALLTOALLS;
    return PASSED_ON;
}

/* coll_tag_collisions: coll/basic's tags for a grid lie near -2^30. pml/ucx keeps 24 bits of them,
 * which makes the first two the user's tags 1 and 0. */
enum outcome safebasic_fix_neighbor_tags(struct repair *repair)
{
    if (!safebasic_tags_are_narrow() || !OMPI_COMM_IS_CART(repair->call.comm))
        return PASSED_ON;
    hotfix_count(FIX_coll_tag_collisions);
    return exchange(repair, MCA_COLL_BASE_TAG_ALLTOALL);
}

/* coll_empty_signature: the bindings return early if a rank has nothing to send or receive, so no
 * empty message may be sent to it or awaited. The others keep coll/basic's tags. */
enum outcome safebasic_fix_empty_edges(struct repair *repair)
{
    const struct call *call = &repair->call;
    bool sends = bytes_in(block_of(&call->send, 0)) > 0;
    bool receives = bytes_in(block_of(&call->receive, 0)) > 0;
    if ((sends && receives) || ((sends || receives) && !OMPI_COMM_IS_DIST_GRAPH(call->comm)))
        return PASSED_ON;
    hotfix_count(FIX_coll_empty_signature);
    if (!sends && !receives)
        return REPLACED;
    return exchange(repair, call->kind == NEIGHBOR_ALLTOALL ? MCA_COLL_BASE_TAG_ALLTOALL
                                                            : MCA_COLL_BASE_TAG_ALLGATHER);
}
