/* SPDX-License-Identifier: BSD-3-Clause */
#include "coll_safebasic/lib/neighbors.h"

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
    }
}

const struct neighbors *safebasic_neighbors(const struct call *call)
{
    safebasic_module_t *module = call->module;
    if (module->neighbors)
        return module->neighbors;
    int sources = 0, destinations = 0;
    count_neighbors(call->comm, &sources, &destinations);
    struct neighbors *neighbors =
        malloc(sizeof *neighbors + ((size_t)sources + (size_t)destinations) * sizeof(int));
    if (!neighbors)
        return NULL;
    *neighbors = (struct neighbors){sources, destinations};
    list_neighbors(call->comm, neighbors);
    module->neighbors_are_distinct = true;
    for (int i = 0; OMPI_COMM_IS_CART(call->comm) && i < sources; i += 2)
        module->neighbors_are_distinct &= !is_repeated(neighbors, i);
    return module->neighbors = neighbors;
}

enum outcome safebasic_exchange_with_neighbors(struct repair *repair, int tag)
{
    const struct call *call = &repair->call;
    const struct neighbors *neighbors = safebasic_neighbors(call);
    if (!neighbors) {
        safebasic_plan_note(&repair->plan, MPI_ERR_NO_MEM);
        return REPLACED;
    }
    HOTFIX_ASSERT(!OMPI_COMM_IS_GRAPH(call->comm));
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
