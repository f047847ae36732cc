/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi_coll_tuned_allreduce_intra_dec_dynamic and its like use the algorithm that the site's rules
 * file names for a size, and do not ask whether the operation commutes. Rings, chains and most
 * trees then combine the operands out of rank order.
 *
 * If the rule for a call names one of those, tuned's built-in decision chooses instead.
 *
 * Upstream: ompi#7765. */
#include "coll_safebasic/lib/stock_parameters.h"
#include "coll_safebasic/lib/tuned.h"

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

static bool has_rules(const struct call *call)
{
    return call->module->tuned && safebasic_tuned_has_rules_file();
}

static enum diagnosis detect_reordering(const struct call *call)
{
    return safebasic_tuned_reorders(call, true);
}

static const struct coll_rule reductions = {
    .phase = ALGORITHM,
    .kinds = ONLY(REDUCE) | ONLY(ALLREDUCE) | ONLY(REDUCE_SCATTER),
    .forms = NOW,
    .groups = INTRA,
    .applies = has_rules,
    .triggers = NONCOMMUTATIVE,
    .detect = detect_reordering,
    .repair = safebasic_let_tuned_decide,
};

const struct coll_fix tuned_rules_order_fix = {
    .base = {.id = FIX_tuned_rules_order, .arm = arm},
    .rules = RULES(&reductions),
    .why_idle = why_idle,
};
