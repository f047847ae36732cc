#include "coll_safebasic/repair.h"

#include "coll_safebasic/fixes.h"
#include "coll_safebasic/freed_handles.h"
#include "coll_safebasic/ignored_arguments.h"
#include "coll_safebasic/stock.h"

/* Sets of forms and of communicators. */
enum {
    NOW = ONLY(BLOCKING),
    LATER = ONLY(NONBLOCKING) | ONLY(PERSISTENT),
    ALWAYS = NOW | LATER,
    INTRA = ONLY(FORM_COUNT),
    INTER = INTRA << 1,
    BOTH = INTRA | INTER
};

static enum outcome fix_ignored_arguments(struct repair *repair)
{
    replace_ignored_arguments(&repair->call);
    return PASSED_ON;
}

/* In the main, first the fixes that rewrite arguments, then those with an algorithm of their own.
 */
static const struct stage {
    enum hotfix_id fix;
    int where, kinds;
    enum outcome (*apply)(struct repair *);
} stages[] = {
    /* clang-format off */
    {FIX_coll_tag_collisions,    LATER | BOTH,   EVERY_KIND,       safebasic_fix_reserved_tags},
    {FIX_coll_empty_signature,   ALWAYS | BOTH,  UNIFORM | VECTORS | REDUCTIONS,
                                                                   safebasic_fix_empty_signature},
    {FIX_inter_idle_rank_tags,   LATER | INTER,  ONLY(BCAST) | ONLY(REDUCE),
                                                                   safebasic_fix_idle_rank_tags},
    {FIX_alltoall_in_place,      LATER | BOTH,   ALLTOALLS,        safebasic_fix_alltoall_in_place},
    {FIX_coll_mixed_types,       LATER | INTRA,  ONLY(ALLTOALLW),  safebasic_fix_backward_blocks},
    {FIX_coll_large_totals,      ALWAYS | BOTH,  UNIFORM,          safebasic_fix_large_blocks},
    {FIX_coll_mixed_types,       ALWAYS | BOTH,  UNIFORM,          safebasic_fix_mixed_types},
    {FIX_coll_mixed_types,       NOW | INTRA,    ONLY(ALLGATHERV), safebasic_fix_mixed_allgatherv},
    {FIX_reduce_type_bounds,     NOW | INTRA,    ONLY(REDUCE) | ONLY(ALLREDUCE),
                                                                   safebasic_reduce_in_pieces},
    {FIX_reduce_type_bounds,     ALWAYS | BOTH,  REDUCTIONS,       safebasic_fix_reduce_type_bounds},
    {FIX_inter_split_type,       NOW | INTER,    ONLY(ALLREDUCE),  safebasic_fix_inter_in_place},
    {FIX_self_alltoallw_offsets, NOW | INTRA,    ONLY(ALLTOALLW),  safebasic_fix_self_alltoallw},
    {FIX_coll_ignored_arguments, ALWAYS | BOTH,  EVERY_KIND,       fix_ignored_arguments},
    {FIX_coll_ignored_arguments, NOW | INTRA,    ONLY(REDUCE),     safebasic_fix_han_in_place},
    {FIX_forced_reduce_order,    ALWAYS | INTRA, ONLY(REDUCE) | ONLY(ALLREDUCE) | ONLY(REDUCE_SCATTER),
                                                                   safebasic_fix_forced_order},
    {FIX_han_rank_order,         NOW | INTRA,    ONLY(GATHER) | ONLY(SCATTER) | ONLY(ALLREDUCE),
                                                                   safebasic_fix_han_rank_order},
    {FIX_inter_scatter_wait,     NOW | INTER,    ONLY(SCATTER),    safebasic_fix_inter_scatter},
    {FIX_inter_vector_types,     NOW | INTER,    INTER_VECTORS,    safebasic_fix_inter_vectors},
    {FIX_inter_reduce_order,     NOW | INTER,    ONLY(REDUCE) | ONLY(ALLREDUCE),
                                                                   safebasic_fix_inter_reduce_order},
    {FIX_inter_ibarrier_early,   LATER | INTER,  ONLY(BARRIER),    safebasic_fix_inter_barrier},
    {FIX_inter_reduce_scatter,   ALWAYS | INTER, REDUCE_SCATTERS,  safebasic_fix_inter_reduce_scatter},
    {FIX_coll_large_totals,      NOW | BOTH,     REDUCE_SCATTERS,  safebasic_fix_large_reduce_scatter},
    {FIX_neighbor_repeated,      LATER | INTRA,  NEIGHBOR_ALLTOALLS,
                                                                   safebasic_fix_repeated_neighbors},
    {FIX_coll_empty_signature,   NOW | INTRA,    NEIGHBOR_UNIFORM, safebasic_fix_empty_edges},
    {FIX_coll_tag_collisions,    NOW | INTRA,    NEIGHBORS,        safebasic_fix_neighbor_tags},
    /* clang-format on */
};

static enum outcome apply_fixes(struct repair *repair)
{
    const struct call *call = &repair->call;
    const int here = ONLY(call->form) | (call->module->inter ? INTER : INTRA);
    const int kind = ONLY(call->kind);
#pragma GCC unroll 32
    for (size_t i = 0; i < sizeof stages / sizeof *stages; i++) {
        const struct stage *stage = &stages[i];
        if ((stage->kinds & kind) && (stage->where & here) == here && has_fix(call, stage->fix) &&
            stage->apply(repair) == REPLACED)
            return REPLACED;
    }
    return PASSED_ON;
}

void safebasic_send_from_copy(struct repair *repair)
{
    struct call *call = &repair->call;
    struct block copy =
        safebasic_plan_scratch(&repair->plan, (size_t)call->receive.count, call->receive.type);
    safebasic_plan_copy(&repair->plan, call->receive.buffer, copy);
    call->send.buffer = copy.address;
    call->send.used = true;
    call->in_place = false;
}

int safebasic_call_stock(const struct repair *repair, ompi_request_t **request)
{
    struct call call = repair->call;
    call.request = request;
    if (!repair->private_tag)
        return safebasic_hand_over(&call, repair->stock);

    int32_t next = *call.module->next_tag;
    *call.module->next_tag = repair->private_tag;
    int status = safebasic_hand_over(&call, repair->stock);
    *call.module->next_tag = next;
    return status;
}

/* For a call with no steps of ours: the user gets stock's own request. */
static int leave_to_stock(struct repair *repair)
{
    const struct call *call = &repair->call;
    struct plan *plan = &repair->plan;
    if (plan->error)
        return plan->error;
    if (call->form == BLOCKING)
        return safebasic_hand_over(call, repair->stock);
    if (plan->holding_count > 0)
        return safebasic_start_with_holdings(repair);

    int status = safebasic_call_stock(repair, call->request);
    if (status == OMPI_SUCCESS && has_fix(call, FIX_coll_freed_handles))
        keep_comm_for(*call->request, call->comm);
    return status;
}

static int follow_plan(struct repair *repair, enum outcome outcome)
{
    struct plan *plan = &repair->plan;
    if (outcome == PASSED_ON)
        safebasic_plan_stock(plan, repair);
    if (repair->packed_result) {
        safebasic_plan_await(plan, 0);
        safebasic_plan_unpack(plan, repair->packed_result, repair->result);
    }
    if (plan->error)
        return plan->error;
    if (repair->call.form == BLOCKING)
        return safebasic_plan_run(plan);
    return safebasic_plan_submit(plan, &repair->call);
}

int safebasic_repair(struct repair *repair)
{
    struct call *call = &repair->call;
    repair->plan = (struct plan){0};
    repair->stock = *slot_below(call);
    repair->private_tag = 0;
    repair->packed_result = NULL;
    if (call->form != BLOCKING && has_fix(call, FIX_coll_freed_handles))
        safebasic_hold_handles(repair);

    enum outcome outcome = apply_fixes(repair);
    bool planned = outcome == REPLACED || repair->plan.step_count > 0 || repair->packed_result;
    int status = planned ? follow_plan(repair, outcome) : leave_to_stock(repair);
    if (repair->plan.steps || repair->plan.holdings)
        safebasic_plan_free(&repair->plan);
    return status;
}
