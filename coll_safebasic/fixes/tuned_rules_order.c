/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi_coll_tuned_allreduce_intra_dec_dynamic and its like use the algorithm that the site's rules
 * file names for a size, and do not ask whether the operation commutes. Rings, chains and most
 * trees then combine the operands out of rank order.
 *
 * The file's format differs between releases and we do not read it. So where it has rules for a
 * collective, every such call is reduced in rank order; see lib/ordered_tree.h and lib/chunks.h.
 *
 * Upstream: ompi#7765. */
#include "coll_safebasic/lib/chunks.h"
#include "coll_safebasic/lib/ordered_tree.h"
#include "coll_safebasic/lib/stock.h"
#include "coll_safebasic/lib/stock_parameters.h"
#include "common/host/components.h"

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

/* A module of tuned's starts with its built-in decisions, which keep the order. Enabling it
 * replaces those of the collectives that have rules. */
static bool is_built_in(const struct call *call, struct hotfix_coll_slot tuned, int slot)
{
    const mca_coll_base_component_t *component =
        (const void *)hotfix_loaded_component(&ompi_coll_base_framework, "tuned");
    mca_coll_base_module_t *fresh = component->collm_comm_query(call->comm, &(int){0});
    if (!fresh)
        return false;
    bool is_same = hotfix_coll_functions(fresh)[slot] == tuned.function;
    OBJ_RELEASE(fresh);
    return is_same;
}

/* han and the others above tuned pass an operation that does not commute down to it. */
static bool has_rules(const struct call *call)
{
    if (!safebasic_tuned_has_rules_file())
        return false;
    int slot = slot_of(call->kind, call->form);
    struct hotfix_coll_slot under = {.module = &call->module->super};
    do
        under = hotfix_coll_slot_under(call->comm, under.module, slot);
    while (under.module && safebasic_stock_of(under.module) != STOCK_TUNED);
    return under.module && !is_built_in(call, under, slot);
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
    .applies = has_rules,
    .triggers = NONCOMMUTATIVE,
    .detect = detect_reordering,
    .repair = safebasic_reduce_on_tree,
};

static const struct coll_rule reduce_scatter = {
    .phase = ALGORITHM,
    .kinds = ONLY(REDUCE_SCATTER),
    .forms = NOW,
    .groups = INTRA,
    .applies = has_rules,
    .triggers = NONCOMMUTATIVE,
    .detect = detect_reordering,
    .repair = safebasic_reduce_in_chunks,
};

const struct coll_fix tuned_rules_order_fix = {
    .base = {.id = FIX_tuned_rules_order, .arm = arm},
    .rules = RULES(&reductions, &reduce_scatter),
    .why_idle = why_idle,
};
