/* SPDX-License-Identifier: BSD-3-Clause */
/* On an intercommunicator mca_coll_basic_reduce_lin_inter and mca_coll_basic_allreduce_inter put
 * each new operand on the left, which reverses an operation that does not commute.
 *
 * Such a call is reduced here, in rank order.
 *
 * Upstream: no report found. */
#include "coll_safebasic/lib/descriptor.h"
#include "coll_safebasic/lib/stock.h"
#include "coll_safebasic/lib/stock_parameters.h"

static enum diagnosis detect_reversal(const struct call *call)
{
    const safebasic_module_t *module = call->module;
    if (call->receive.used && module->peers > 1)
        return bytes_in(block_of(&call->receive, 0)) > 0 ? HIT : PRECAUTION;
    return call->send.used && module->size > 1 ? PRECAUTION : SOUND;
}

static enum outcome reduce_in_order(struct repair *repair)
{
    const struct call *call = &repair->call;
    struct plan *plan = &repair->plan;
    bool to_all = call->kind == ALLREDUCE;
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
    if (to_all && call->module->size > 1)
        safebasic_plan_broadcast(plan, result, hotfix_coll_local_comm(call->comm));
    return REPLACED;
}

static const struct coll_rule reversed_operands = {
    .phase = ALGORITHM,
    .kinds = ONLY(REDUCE) | ONLY(ALLREDUCE),
    .forms = NOW,
    .groups = INTER,
    .applies = goes_to_basic,
    .triggers = NONCOMMUTATIVE,
    .detect = detect_reversal,
    .repair = reduce_in_order,
};

const struct coll_fix inter_reduce_order_fix = {
    .base = {.id = FIX_inter_reduce_order},
    .rules = RULES(&reversed_operands),
    .why_idle = safebasic_why_basic_is_idle,
};
