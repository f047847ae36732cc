/* SPDX-License-Identifier: BSD-3-Clause */
/* mca_topo_base_dist_graph_create and _create_adjacent duplicate the parent, with the flag that
 * says which topology it has. They replace the topology and leave the flag, so the graph is then
 * read as a grid. We clear the flag.
 *
 * Upstream: ompi#14438 and ompi#14420. */
#include "common/host/patch.h"
#include "hook_hotfix/lib/graph_modules.h"

static int without_parents_kind(int status, ompi_communicator_t **graph)
{
    const uint32_t others = OMPI_COMM_CART | OMPI_COMM_GRAPH;
    if (status != OMPI_SUCCESS || !((*graph)->c_flags & others))
        return status;
    RECORD_FINDING(FIX_dist_graph_on_cart, HOTFIX_HIT, "the parent is a %s",
                   OMPI_COMM_IS_CART(*graph) ? "Cartesian grid" : "graph");
    if (count_repair(FIX_dist_graph_on_cart))
        HOTFIX_WRITE((*graph)->c_flags, (*graph)->c_flags & ~others);
    return status;
}

static int create(mca_topo_base_module_t *module, ompi_communicator_t *parent, int count,
                  const int sources[], const int degrees[], const int destinations[],
                  const int weights[], opal_info_t *info, int reorder, ompi_communicator_t **graph)
{
    return without_parents_kind(mca_topo_base_dist_graph_create(module, parent, count, sources,
                                                                degrees, destinations, weights,
                                                                info, reorder, graph),
                                graph);
}

static int create_adjacent(mca_topo_base_module_t *module, ompi_communicator_t *parent,
                           int in_degree, const int sources[], const int in_weights[],
                           int out_degree, const int destinations[], const int out_weights[],
                           opal_info_t *info, int reorder, ompi_communicator_t **graph)
{
    return without_parents_kind(mca_topo_base_dist_graph_create_adjacent(
                                    module, parent, in_degree, sources, in_weights, out_degree,
                                    destinations, out_weights, info, reorder, graph),
                                graph);
}

/* topo/treematch's own constructor does not duplicate the parent. */
static void edit(mca_topo_base_dist_graph_module_2_2_0_t *functions)
{
    if (!functions->dist_graph_create)
        HOTFIX_WRITE(functions->dist_graph_create, create);
    if (!functions->dist_graph_create_adjacent)
        HOTFIX_WRITE(functions->dist_graph_create_adjacent, create_adjacent);
}

static const char *arm(void)
{
    return edit_graph_modules(FIX_dist_graph_on_cart, edit);
}

const struct library_fix dist_graph_on_cart_fix = {
    .base = {.id = FIX_dist_graph_on_cart, .arm = arm, .disarm = stop_editing_graph_modules}};
