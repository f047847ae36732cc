/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi_coll_tuned_allreduce_intra_dec_dynamic and its like use the algorithm that the site's rules
 * file names for a size, and do not ask whether the operation commutes. Rings, chains and most
 * trees then combine the operands out of rank order.
 *
 * The file's format differs between releases and we do not read it. So where there is one, every
 * such call is reduced in rank order; see lib/ordered_tree.h and lib/chunks.h.
 *
 * Upstream: ompi#7765. */
#include "coll_safebasic/lib/chunks.h"
#include "coll_safebasic/lib/ordered_tree.h"
#include "coll_safebasic/lib/stock_parameters.h"

/* A node may lack the file, and work on stock with those that have it. */
static const char *arm(void)
{
    safebasic_find_tuned_rules();
    hotfix_require_same(safebasic_tuned_has_rules_file());
    return NULL;
}

static const char *why_idle(void)
{
    return safebasic_tuned_has_rules_file() ? NULL : "a rules file for coll/tuned is not in use";
}

static bool has_rules_file(const struct call *call)
{
    return call->module->size > 1 && safebasic_tuned_has_rules_file();
}

static enum diagnosis detect_reordering(const struct call *call)
{
    return operand_count(call) * call->receive.type->super.size == 0 ? SOUND : EXPOSED;
}

static const struct coll_rule reductions = {
    .phase = ALGORITHM,
    .kinds = ONLY(REDUCE) | ONLY(ALLREDUCE),
    .forms = NOW,
    .groups = INTRA,
    .applies = has_rules_file,
    .triggers = NONCOMMUTATIVE,
    .detect = detect_reordering,
    .repair = safebasic_reduce_on_tree,
};

static const struct coll_rule reduce_scatter = {
    .phase = ALGORITHM,
    .kinds = ONLY(REDUCE_SCATTER),
    .forms = NOW,
    .groups = INTRA,
    .applies = has_rules_file,
    .triggers = NONCOMMUTATIVE,
    .detect = detect_reordering,
    .repair = safebasic_reduce_in_chunks,
};

const struct coll_fix tuned_rules_order_fix = {
    .base = {.id = FIX_tuned_rules_order, .arm = arm},
    .rules = RULES(&reductions, &reduce_scatter),
    .why_idle = why_idle,
};
