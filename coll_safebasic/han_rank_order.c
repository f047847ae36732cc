/* han_rank_order: han gathers and scatters between nodes among the ranks that hold the root's place
 * on their node, in rank order. But it numbers the nodes by their first ranks, and where the two
 * orders differ, whole nodes' blocks go to the wrong ranks.
 *
 * 4.1's han also loses a gather unless each node's ranks are consecutive, and before 4.1.6 it
 * overruns the last segment of an allreduce.
 *
 * Such calls go to the module under han. */
#include "coll_safebasic/fixes.h"
#include "coll_safebasic/stock.h"
#include "coll_safebasic/stock_parameters.h"

#include <stdlib.h>

/* `nodes` names each rank's node by its first rank. `work` is zeroed, for three ints a rank. */
static void mark_misplaced(const int *nodes, int size, int *work, bool *misplaced)
{
    int *places = work, *seen_on_node = places + size, *last_node_at_place = seen_on_node + size;
    const int out_of_order = INT_MAX;
    for (int rank = 0; rank < size; rank++) {
        places[rank] = seen_on_node[nodes[rank]]++;
        int *last = &last_node_at_place[places[rank]];
        *last = nodes[rank] < *last ? out_of_order : nodes[rank];
    }
    for (int rank = 0; rank < size; rank++)
        misplaced[rank] = last_node_at_place[places[rank]] == out_of_order;
}

static bool are_consecutive(const int *nodes, int size)
{
    for (int rank = 1; rank < size; rank++)
        if (nodes[rank] < nodes[rank - 1])
            return false;
    return true;
}

static int gather_nodes(const struct call *call, int *nodes)
{
    safebasic_module_t *module = call->module;
    struct hotfix_coll_slot under = hotfix_coll_slot_under(call->comm, module->han, ALLGATHER);
    int own = hotfix_coll_first_on_node(call->comm);
    /* coll/basic's allgather calls the communicator's gather, and so comes back here. */
    module->examining_placement = true;
    int status = ((mca_coll_base_module_allgather_fn_t)under.function)(
        &own, 1, MPI_INT, nodes, 1, MPI_INT, call->comm, under.module);
    module->examining_placement = false;
    return status;
}

/* Once for a communicator, in its first gather or scatter. */
static int examine_placement(const struct call *call)
{
    int size = call->module->size;
    int *nodes = calloc(4 * (size_t)size, sizeof *nodes);
    bool *misplaced = malloc((size_t)size * sizeof *misplaced);
    int status = nodes && misplaced ? gather_nodes(call, nodes) : MPI_ERR_NO_MEM;
    if (status == OMPI_SUCCESS) {
        mark_misplaced(nodes, size, nodes + size, misplaced);
        call->module->misplaced_roots = misplaced;
        call->module->nodes_interleave = !are_consecutive(nodes, size);
    } else {
        free(misplaced);
    }
    free(nodes);
    return status;
}

static bool goes_to_han(const struct call *call)
{
    return call->module->han && call->form == BLOCKING &&
           safebasic_past_sync(call->module, call->comm, call->kind).module == call->module->han;
}

void safebasic_bypass_han(struct repair *repair)
{
    const struct call *call = &repair->call;
    if (goes_to_han(call))
        repair->stock = hotfix_coll_slot_under(call->comm, call->module->han, call->kind);
}

static bool is_cut_into_segments(const struct call *call)
{
    size_t segment = (size_t)(call->kind == REDUCE ? *safebasic_stock.han_reduce_segment
                                                   : *safebasic_stock.han_allreduce_segment);
    struct block data = block_of(&call->receive, 0);
    return segment > 0 && bytes_in(data) > segment && data.count > 1;
}

static bool overruns_last_segment(const struct call *call)
{
    return hotfix_coll_han_overruns_segments(hotfix->release) && is_cut_into_segments(call);
}

static bool misplaces_blocks(struct repair *repair)
{
    const struct call *call = &repair->call;
    const safebasic_module_t *module = call->module;
    if (!module->misplaced_roots)
        safebasic_plan_note(&repair->plan, examine_placement(call));
    if (!module->misplaced_roots)
        return false;
    return module->misplaced_roots[call->root] ||
           (call->kind == GATHER && hotfix_coll_han_reorders_backward(hotfix->release) &&
            module->nodes_interleave);
}

/* On interleaved nodes han's gather in tasks overwrites a block that the root gave in place. It
 * sends through scratch memory, so the root can name that block as its send buffer instead. */
static void send_own_block(struct call *call)
{
    hotfix_count(FIX_han_rank_order);
    struct block own = block_of(&call->receive, rank_in(call));
    call->send = (struct side){own.address, own.type, (int)own.count, .used = true};
    call->in_place = false;
}

enum outcome safebasic_fix_han_rank_order(struct repair *repair)
{
    struct call *call = &repair->call;
    if (!goes_to_han(call) || repair->plan.error)
        return PASSED_ON;
    if (call->module->examining_placement) {
        safebasic_bypass_han(repair);
    } else if (call->kind == ALLREDUCE ? overruns_last_segment(call) : misplaces_blocks(repair)) {
        hotfix_count(FIX_han_rank_order);
        safebasic_bypass_han(repair);
    } else if (call->kind == GATHER && call->in_place && call->module->nodes_interleave &&
               !*safebasic_stock.han_gathers_simply) {
        send_own_block(call);
    }
    return PASSED_ON;
}

/* coll_ignored_arguments: 4.1's han steps through the send buffer even if it is MPI_IN_PLACE. */
enum outcome safebasic_fix_han_in_place(struct repair *repair)
{
    const struct call *call = &repair->call;
    if (call->in_place && call->module->han && hotfix_coll_han_offsets_in_place(hotfix->release) &&
        is_cut_into_segments(call)) {
        hotfix_count(FIX_coll_ignored_arguments);
        safebasic_send_from_copy(repair);
    }
    return PASSED_ON;
}
