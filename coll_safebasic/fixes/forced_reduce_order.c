/* SPDX-License-Identifier: BSD-3-Clause */
/* A site or a job may force one of tuned's or libnbc's reduction algorithms. Some of them reorder
 * the operands, and ompi_coll_tuned_reduce_intra_do_this, nbc_reduce_init and their like then use
 * them even if the operation does not commute.
 *
 * For such a call tuned's built-in decision chooses instead. libnbc's parameters serve all threads,
 * so they stay as they are, and its calls are reduced on the tree of lib/ordered_tree.h.
 *
 * Upstream: ompi#7765 and ompi#8010. */
#include "coll_safebasic/lib/ordered_tree.h"
#include "coll_safebasic/lib/stock.h"
#include "coll_safebasic/lib/stock_parameters.h"
#include "coll_safebasic/lib/tuned.h"

static bool tuned_is_steered(const struct call *call)
{
    return call->module->tuned != NULL;
}

static enum diagnosis detect_in_tuned(const struct call *call)
{
    return safebasic_tuned_reorders(call, false);
}

static const struct coll_rule in_tuned = {
    .phase = ALGORITHM,
    .kinds = ONLY(REDUCE) | ONLY(ALLREDUCE) | ONLY(REDUCE_SCATTER),
    .forms = NOW,
    .groups = INTRA,
    .applies = tuned_is_steered,
    .triggers = NONCOMMUTATIVE,
    .detect = detect_in_tuned,
    .repair = safebasic_let_tuned_decide,
};

static bool has_several_ranks(const struct call *call)
{
    return call->module->size > 1;
}

static enum diagnosis order_in_libnbc(const struct call *call)
{
    int algorithm = *safebasic_stock.libnbc_algorithm[call->kind];
    int reordering =
        call->kind == REDUCE ? HOTFIX_LIBNBC_REDUCE_CHAIN : HOTFIX_LIBNBC_ALLREDUCE_RING;
    if (algorithm != reordering && algorithm != HOTFIX_LIBNBC_RABENSEIFNER)
        return SOUND;
    if (call->kind == ALLREDUCE)
        return order_in_ring(call);
    /* The chain puts the root's operand first, or last if it is in place. */
    if (call->root == 0)
        return call->in_place ? HIT : PRECAUTION;
    return call->root < call->module->size - 1 ? HIT : EXPOSED;
}

static enum diagnosis detect_in_libnbc(const struct call *call)
{
    enum diagnosis diagnosis = order_in_libnbc(call);
    if (diagnosis < EXPOSED)
        return diagnosis;
    if (operand_count(call) * call->receive.type->super.size == 0)
        return PRECAUTION;
    return goes_to_libnbc(call) ? diagnosis : EXPOSED;
}

static const struct coll_rule in_libnbc = {
    .phase = ALGORITHM,
    .kinds = ONLY(REDUCE) | ONLY(ALLREDUCE),
    .forms = LATER,
    .groups = INTRA,
    .applies = has_several_ranks,
    .triggers = NONCOMMUTATIVE,
    .detect = detect_in_libnbc,
    .repair = safebasic_reduce_on_tree,
};

const struct coll_fix forced_reduce_order_fix = {
    .base = {.id = FIX_forced_reduce_order},
    .rules = RULES(&in_tuned, &in_libnbc),
};
