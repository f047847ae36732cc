/* SPDX-License-Identifier: BSD-3-Clause */
#include "coll_safebasic/lib/han.h"

#include "coll_safebasic/lib/stock.h"
#include "coll_safebasic/lib/stock_parameters.h"
#include "common/host/coll_nodes.h"

#include <stdlib.h>

/* `nodes` names each rank's node by its first rank. `work` is zeroed, for three ints a rank. */
static void work_out(struct placement *placement, const int *nodes, int size, int *work)
{
    int *places = work, *ranks_on_node = places + size, *last_node_at_place = ranks_on_node + size;
    const int out_of_order = INT_MAX;
    for (int rank = 0; rank < size; rank++) {
        places[rank] = ranks_on_node[nodes[rank]]++;
        int *last = &last_node_at_place[places[rank]];
        *last = nodes[rank] < *last ? out_of_order : nodes[rank];
    }
    placement->even = ranks_on_node[0] > 1 && ranks_on_node[0] < size;
    placement->interleaved = false;
    for (int rank = 0; rank < size; rank++) {
        placement->out_of_order[rank] = last_node_at_place[places[rank]] == out_of_order;
        placement->even &= ranks_on_node[nodes[rank]] == ranks_on_node[0];
        placement->interleaved |= rank > 0 && nodes[rank] < nodes[rank - 1];
    }
}

/* A node's number is its first rank only if no node has had a second rank before that. */
static void find_misnumbered(struct placement *placement, const int *nodes, int size)
{
    int firsts = 0;
    while (firsts < size && nodes[firsts] == firsts)
        firsts++;
    for (int rank = 0; rank < size; rank++)
        placement->out_of_order[rank] = placement->interleaved && nodes[rank] > firsts;
}

static int gather_nodes(const struct call *call, int *nodes)
{
    safebasic_module_t *module = call->module;
    struct hotfix_coll_slot under = hotfix_coll_slot_under(call->comm, module->han, ALLGATHER);
    int own = hotfix_coll_first_on_node(call->comm);
    /* coll/basic's allgather calls the communicator's gather, and so comes back to us. */
    module->agreeing_on_placement = true;
    int status = ((mca_coll_base_module_allgather_fn_t)under.function)(
        &own, 1, MPI_INT, nodes, 1, MPI_INT, call->comm, under.module);
    module->agreeing_on_placement = false;
    return status;
}

static int look_up_nodes(const struct call *call, int *nodes)
{
    return hotfix_coll_first_on_each_node(call->comm, nodes) ? OMPI_SUCCESS : OMPI_ERR_NOT_FOUND;
}

static int find_placement(const struct call *call, bool together)
{
    safebasic_module_t *module = call->module;
    int *nodes = calloc(4 * (size_t)module->size, sizeof *nodes);
    struct placement *placement = malloc(sizeof *placement + (size_t)module->size * sizeof(bool));
    int status = MPI_ERR_NO_MEM;
    if (nodes && placement)
        status = together ? gather_nodes(call, nodes) : look_up_nodes(call, nodes);
    if (status == OMPI_SUCCESS) {
        work_out(placement, nodes, module->size, nodes + module->size);
        if (safebasic_stock.facts.han_misplaces_only_vectors)
            find_misnumbered(placement, nodes, module->size);
        placement->agreed = together;
        free(module->placement);
        module->placement = placement;
    } else {
        free(placement);
    }
    free(nodes);
    return status;
}

int safebasic_agree_on_placement(const struct call *call)
{
    const safebasic_module_t *module = call->module;
    if (module->agreeing_on_placement || (module->placement && module->placement->agreed))
        return OMPI_SUCCESS;
    return find_placement(call, true);
}

const struct placement *safebasic_placement(const struct call *call)
{
    safebasic_module_t *module = call->module;
    if (!module->placement && !module->placement_is_unknown)
        module->placement_is_unknown = find_placement(call, false) != OMPI_SUCCESS;
    return module->placement;
}

bool safebasic_goes_to_han(const struct call *call)
{
    return call->module->han && call->form == BLOCKING &&
           safebasic_past_sync(call->module, call->comm, call->kind).module == call->module->han;
}

enum outcome safebasic_bypass_han(struct repair *repair)
{
    struct call *call = &repair->call;
    HOTFIX_ASSERT(safebasic_goes_to_han(call));
    call->stock = hotfix_coll_slot_under(call->comm, call->module->han, call->kind);
    return PASSED_ON;
}

enum diagnosis safebasic_fails_in_han(const struct call *call)
{
    if (safebasic_stock_serving(call) != STOCK_HAN)
        return EXPOSED;
    const struct placement *placement = safebasic_placement(call);
    if (placement && !placement->even)
        return PRECAUTION;
    return placement && !safebasic_stock.han_is_steered ? HIT : EXPOSED;
}

bool safebasic_han_cuts_reduction(const struct call *call)
{
    size_t segment = (size_t)*safebasic_stock.han_segment[call->kind];
    struct block data = block_of(&call->receive, 0);
    return segment > 0 && bytes_in(data) > segment && data.count > 1;
}
