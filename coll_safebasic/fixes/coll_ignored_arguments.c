/* SPDX-License-Identifier: BSD-3-Clause */
/* Stock reads arguments that MPI says are ignored. With MPI_IN_PLACE,
 * ompi_coll_tuned_allgather_intra_dec_fixed picks its algorithm from the send count,
 * nbc_alltoall_init follows the send type, and 4.1's mca_coll_han_reduce_intra steps through the
 * send buffer. At MPI_PROC_NULL the ignored count decides whether coll/sync sees a call.
 *
 * Upstream: no report found; commit d520921cfd mends coll/han's in-place reduce in 5.0.0. */
#include "coll_safebasic/fixes/coll_ignored_arguments.h"

#include "coll_safebasic/lib/han.h"
#include "coll_safebasic/lib/stock.h"
#include "coll_safebasic/lib/stock_parameters.h"
#include "coll_safebasic/lib/views.h"

/* Programs commonly pass MPI_DATATYPE_NULL or a real type, and stock survives those. A pointer to
 * nowhere cannot be told from a real type. */
static enum diagnosis detect_odd_arguments(const struct call *call)
{
    if (call->kind == ALLTOALL && goes_to_libnbc(call))
        return HIT;
    if (!(is_kind(call, FROM_ROOT) ? call->receive.type : call->send.type))
        return EXPOSED;
    bool picks_by_size =
        call->module->size >= HOTFIX_TUNED_ALLGATHER_BY_SIZE || safebasic_tuned_has_rules_file();
    return picks_by_size && goes_to_tuned(call) ? EXPOSED : SOUND;
}

static enum outcome replace_odd_arguments(struct repair *repair)
{
    replace_ignored_arguments(&repair->call);
    return PASSED_ON;
}

static const struct coll_rule odd_arguments = {
    .phase = FIRST,
    .kinds = (UNIFORM | VECTORS) & ~(ONLY(BCAST) | ONLY(ALLTOALLW)),
    .forms = EVERY_FORM,
    .groups = INTRA,
    .triggers = ODD_IGNORED,
    .detect = detect_odd_arguments,
    .repair = replace_odd_arguments,
};

static bool goes_to_sync(const struct call *call)
{
    return call->module->sync && slot_below(call)->module == call->module->sync;
}

/* coll/sync counts calls to time its barriers. A rank at MPI_PROC_NULL with a count of 0 never gets
 * here, so the root speaks for it. */
static enum diagnosis detect_idle_ranks(const struct call *call)
{
    bool has_idle_ranks = call->root == MPI_ROOT && call->module->size > 1;
    return has_idle_ranks ? EXPOSED : ASSISTING;
}

/* The groups' own communicators keep their barriers. */
static enum outcome bypass_sync(struct repair *repair)
{
    struct call *call = &repair->call;
    call->stock = safebasic_past_sync(call->module, call->comm, call->kind);
    return PASSED_ON;
}

static const struct coll_rule counted_calls = {
    .phase = FIRST,
    .kinds = UNIFORM | VECTORS | REDUCTIONS,
    .forms = NOW,
    .groups = INTER,
    .applies = goes_to_sync,
    .triggers = ANY_CALL,
    .detect = detect_idle_ranks,
    .repair = bypass_sync,
};

static bool may_reach_faulty_han(const struct call *call)
{
    return call->module->han && safebasic_stock.facts.han_offsets_in_place;
}

static enum diagnosis detect_second_segment(const struct call *call)
{
    if (!safebasic_han_cuts_reduction(call))
        return SOUND;
    struct block data = block_of(&call->receive, 0);
    size_t segment = (size_t)*safebasic_stock.han_segment[REDUCE];
    if (!ompi_op_is_commute(call->op) || data.type->super.size > segment)
        return PRECAUTION;
    /* han rounds a segment to whole elements. */
    return bytes_in(data) > segment + data.type->super.size ? safebasic_fails_in_han(call)
                                                            : EXPOSED;
}

static const struct coll_rule han_in_place = {
    .phase = ALGORITHM,
    .kinds = ONLY(REDUCE),
    .forms = NOW,
    .groups = INTRA,
    .applies = may_reach_faulty_han,
    .triggers = IN_PLACE,
    .detect = detect_second_segment,
    .repair = safebasic_send_from_copy,
};

const struct coll_fix coll_ignored_arguments_fix = {
    .base = {.id = FIX_coll_ignored_arguments},
    .rules = RULES(&odd_arguments, &counted_calls, &han_in_place),
};
