/* inter_reduce_order: on an intercommunicator coll/basic puts each new operand on the left, which
 * reverses an operation that does not commute. Those are reduced here, in rank order.
 *
 * inter_split_type: MPI_Comm_split_type reduces in place on an intercommunicator, which MPI does
 * not allow, and stock sends from the address MPI_IN_PLACE. It gets a copy to send from. */
#include "coll_safebasic/fixes.h"

enum outcome safebasic_fix_inter_reduce_order(struct repair *repair)
{
    const struct call *call = &repair->call;
    struct plan *plan = &repair->plan;
    bool to_all = call->kind == ALLREDUCE;
    const safebasic_module_t *module = call->module;
    int operands = to_all ? module->wider : call->send.used ? module->size : module->peers;
    if (!module->over_basic || call->root == MPI_PROC_NULL || operands == 1 ||
        ompi_op_is_commute(call->op))
        return PASSED_ON;
    hotfix_count(FIX_inter_reduce_order);

    int tag = to_all ? MCA_COLL_BASE_TAG_ALLREDUCE : MCA_COLL_BASE_TAG_REDUCE;
    struct block operand = block_of(&call->send, 0), result = block_of(&call->receive, 0);
    struct block areas[2] = {0};
    size_t piece = elements_in_half_piece(result.type);
    for (size_t done = 0; done < result.count; done += piece) {
        int first = plan->step_count;
        struct block part = at_most(result, done, piece);
        if (call->send.used)
            safebasic_plan_send(plan, at_most(operand, done, piece), call->root, tag, call->comm);
        if (to_all ? rank_in(call) == 0 : call->receive.used)
            safebasic_plan_copy(
                plan, safebasic_plan_fold(plan, call, areas, part.count, tag).address, part);
        safebasic_plan_await(plan, first);
    }
    if (to_all && module->size > 1)
        safebasic_plan_broadcast(plan, result, hotfix_coll_local_comm(call->comm));
    return REPLACED;
}

enum outcome safebasic_fix_inter_in_place(struct repair *repair)
{
    if (!repair->call.in_place)
        return PASSED_ON;
    hotfix_count(FIX_inter_split_type);
    safebasic_send_from_copy(repair);
    return PASSED_ON;
}
