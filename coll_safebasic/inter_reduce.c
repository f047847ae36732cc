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
    int operands = to_all ? call->module->wider : call->module->peers;
    if (!call->module->over_basic || !call->receive.used || operands == 1 ||
        ompi_op_is_commute(call->op))
        return PASSED_ON;
    hotfix_count(FIX_inter_reduce_order);

    int tag = to_all ? MCA_COLL_BASE_TAG_ALLREDUCE : MCA_COLL_BASE_TAG_REDUCE;
    struct block result = block_of(&call->receive, 0);
    if (to_all)
        safebasic_plan_send(plan, block_of(&call->send, 0), 0, tag, call->comm);
    if (!to_all || rank_in(call) == 0)
        safebasic_plan_copy(plan, safebasic_plan_fold(plan, call, result.count, tag).address,
                            result);
    if (to_all && call->module->size > 1)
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
