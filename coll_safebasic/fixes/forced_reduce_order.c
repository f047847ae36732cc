/* SPDX-License-Identifier: BSD-3-Clause */
/* A site or a job may force one of tuned's or libnbc's reduction algorithms. Some of them reorder
 * the operands, and ompi_coll_tuned_reduce_intra_do_this, nbc_reduce_init and their like then use
 * them even if the operation does not commute.
 *
 * Such a call is reduced in rank order instead; see lib/ordered_tree.h and lib/chunks.h.
 *
 * Upstream: ompi#7765 and ompi#8010. */
#include "coll_safebasic/lib/chunks.h"
#include "coll_safebasic/lib/ordered_tree.h"
#include "coll_safebasic/lib/stock.h"
#include "coll_safebasic/lib/stock_parameters.h"

static bool has_several_ranks(const struct call *call)
{
    return call->module->size > 1;
}

/* A ring starts each block at another rank. tuned's leaves short vectors to another algorithm. */
static enum diagnosis in_ring(const struct call *call)
{
    if (call->receive.count >= call->module->size)
        return HIT;
    return call->form == BLOCKING ? PRECAUTION : EXPOSED;
}

static enum diagnosis in_tuned(const struct call *call, int algorithm)
{
    if (call->kind == ALLREDUCE)
        return algorithm == HOTFIX_TUNED_ALLREDUCE_RING ||
                       algorithm == HOTFIX_TUNED_ALLREDUCE_SEGMENTED_RING
                   ? in_ring(call)
                   : SOUND;
    if (call->kind == REDUCE_SCATTER)
        return algorithm == HOTFIX_TUNED_REDUCE_SCATTER_HALVING ||
                       algorithm == HOTFIX_TUNED_REDUCE_SCATTER_RING
                   ? EXPOSED
                   : SOUND;
    if (algorithm < HOTFIX_TUNED_REDUCE_CHAIN || algorithm > HOTFIX_TUNED_REDUCE_BINOMIAL)
        return SOUND;
    /* These trees number the ranks from the root, whose operand ends up at one end. */
    return call->root > 0 && call->root < call->module->size - 1 ? HIT : EXPOSED;
}

static enum diagnosis in_libnbc(const struct call *call, int algorithm)
{
    int reordering =
        call->kind == REDUCE ? HOTFIX_LIBNBC_REDUCE_CHAIN : HOTFIX_LIBNBC_ALLREDUCE_RING;
    if (algorithm != reordering && algorithm != HOTFIX_LIBNBC_RABENSEIFNER)
        return SOUND;
    if (call->kind == ALLREDUCE)
        return in_ring(call);
    /* The chain puts the root's operand first, or last if it is in place. */
    if (call->root == 0)
        return call->in_place ? HIT : PRECAUTION;
    return call->root < call->module->size - 1 ? HIT : EXPOSED;
}

static enum diagnosis detect_reordering(const struct call *call)
{
    bool blocks = call->form == BLOCKING;
    enum diagnosis diagnosis = blocks
                                   ? in_tuned(call, call->module->forced[call->kind])
                                   : in_libnbc(call, *safebasic_stock.libnbc_algorithm[call->kind]);
    if (diagnosis < EXPOSED)
        return diagnosis;
    if (operand_count(call) * call->receive.type->super.size == 0)
        return PRECAUTION;
    bool is_used =
        blocks ? goes_to_tuned(call) && !safebasic_tuned_has_rules_file() : goes_to_libnbc(call);
    return is_used ? diagnosis : EXPOSED;
}

static const struct coll_rule reductions = {
    .phase = ALGORITHM,
    .kinds = ONLY(REDUCE) | ONLY(ALLREDUCE),
    .forms = EVERY_FORM,
    .groups = INTRA,
    .applies = has_several_ranks,
    .triggers = NONCOMMUTATIVE,
    .detect = detect_reordering,
    .repair = safebasic_reduce_on_tree,
};

static const struct coll_rule reduce_scatter = {
    .phase = ALGORITHM,
    .kinds = ONLY(REDUCE_SCATTER),
    .forms = NOW,
    .groups = INTRA,
    .applies = has_several_ranks,
    .triggers = NONCOMMUTATIVE,
    .detect = detect_reordering,
    .repair = safebasic_reduce_in_chunks,
};

const struct coll_fix forced_reduce_order_fix = {
    .base = {.id = FIX_forced_reduce_order},
    .rules = RULES(&reductions, &reduce_scatter),
};
