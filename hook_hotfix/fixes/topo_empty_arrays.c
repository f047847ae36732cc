/* SPDX-License-Identifier: BSD-3-Clause */
/* The bindings of topologies reject a null pointer for an array without elements: the edges of a
 * graph that has none, or the lengths of a grid without dimensions. That is what an empty
 * std::vector gives. We pass another address.
 *
 * Upstream: no report found. */
#include "hook_hotfix/lib/arguments.h"

static __typeof__(&MPI_Cart_map) next_cart_map;
static __typeof__(&MPI_Graph_map) next_graph_map;
static __typeof__(&MPI_Graph_create) next_graph_create;
static __typeof__(&MPI_Graph_get) next_graph_get;
static __typeof__(&MPI_Dist_graph_create) next_dist_graph_create;

static int *accepted(const int *array, bool is_empty)
{
    return !array && is_empty && repairs_rejection(FIX_topo_empty_arrays, "a null, empty array")
               ? empty_array()
               : (int *)array;
}

static int cart_map(MPI_Comm comm, int dimensions, const int lengths[], const int periods[],
                    int *rank)
{
    return next_cart_map(comm, dimensions, accepted(lengths, dimensions == 0),
                         accepted(periods, dimensions == 0), rank);
}

/* `index` has the running total of the nodes' edges. */
static const int *accepted_edges(int nodes, const int index[], const int edges[])
{
    return accepted(edges, !edges && nodes > 0 && index && index[nodes - 1] == 0);
}

static int graph_map(MPI_Comm comm, int nodes, const int index[], const int edges[], int *rank)
{
    return next_graph_map(comm, nodes, index, accepted_edges(nodes, index, edges), rank);
}

static int graph_create(MPI_Comm parent, int nodes, const int index[], const int edges[],
                        int reorder, MPI_Comm *graph)
{
    return next_graph_create(parent, nodes, index, accepted_edges(nodes, index, edges), reorder,
                             graph);
}

static int graph_get(MPI_Comm comm, int most_nodes, int most_edges, int index[], int edges[])
{
    return next_graph_get(comm, most_nodes, most_edges, accepted(index, most_nodes == 0),
                          accepted(edges, most_edges == 0));
}

static int dist_graph_create(MPI_Comm parent, int count, const int sources[], const int degrees[],
                             const int destinations[], const int weights[], MPI_Info info,
                             int reorder, MPI_Comm *graph)
{
    bool has_no_edges = (!destinations || !weights) && count > 0 && degrees;
    for (int i = 0; has_no_edges && i < count; i++)
        has_no_edges = degrees[i] == 0;
    return next_dist_graph_create(parent, count, sources, degrees,
                                  accepted(destinations, has_no_edges),
                                  accepted(weights, has_no_edges), info, reorder, graph);
}

const struct library_fix topo_empty_arrays_fix = {
    .base = {.id = FIX_topo_empty_arrays},
    .hooks =
        HOOKS({BINDING_HOOK(MPI_Cart_map, next_cart_map, cart_map)},
              {BINDING_HOOK(MPI_Graph_map, next_graph_map, graph_map)},
              {BINDING_HOOK(MPI_Graph_create, next_graph_create, graph_create)},
              {BINDING_HOOK(MPI_Graph_get, next_graph_get, graph_get)},
              {BINDING_HOOK(MPI_Dist_graph_create, next_dist_graph_create, dist_graph_create)})};
