/* SPDX-License-Identifier: BSD-3-Clause */
/* mca_topo_treematch_dist_graph_create renumbers the ranks, and leaves the old numbers in their
 * lists of neighbors. On several nodes its library may also end the job for want of slots. MPI
 * never requires a reordering, so we ask for none. All ranks must, since it takes messages.
 *
 * Upstream: ompi#11756 and ompi#8939; fixed by commit f42651783a, which is in 5.0.0. */
#include "common/host/patch.h"
#include "hook_hotfix/lib/graph_modules.h"

static mca_topo_base_module_dist_graph_create_fn_t stock_create;

static bool keeps_order(ompi_communicator_t *parent)
{
    int size = hotfix_comm_local_group(parent)->grp_proc_count;
    if (size == 1)
        return false;
    RECORD_FINDING(FIX_dist_graph_reordered, HOTFIX_EXPOSED, "%d ranks may be reordered", size);
    return hotfix_in(hotfix_fixes_for(parent), FIX_dist_graph_reordered) &&
           count_repair(FIX_dist_graph_reordered);
}

static int create(mca_topo_base_module_t *module, ompi_communicator_t *parent, int count,
                  const int sources[], const int degrees[], const int destinations[],
                  const int weights[], opal_info_t *info, int reorder, ompi_communicator_t **graph)
{
    return stock_create(module, parent, count, sources, degrees, destinations, weights, info,
                        reorder && !keeps_order(parent), graph);
}

/* Only topo/treematch has a constructor of its own. */
static void edit(mca_topo_base_dist_graph_module_2_2_0_t *functions)
{
    if (!functions->dist_graph_create)
        return;
    stock_create = functions->dist_graph_create;
    HOTFIX_WRITE(functions->dist_graph_create, create);
}

static const char *arm(void)
{
    return edit_graph_modules(FIX_dist_graph_reordered, edit);
}

const struct library_fix dist_graph_reordered_fix = {
    .base = {.id = FIX_dist_graph_reordered, .arm = arm, .disarm = stop_editing_graph_modules}};
