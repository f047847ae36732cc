/* SPDX-License-Identifier: BSD-3-Clause */
/* mca_coll_ucc_bcast and its like decline a call if this rank's datatype is derived. Ranks that
 * name a predefined type for the same data go to UCC, and the two parts wait for each other.
 *
 * This only detects: a rank that has been declined cannot know whether all were.
 *
 * Upstream: ompi#13656, for gathers and scatters only. */
#include "coll_safebasic/lib/descriptor.h"
#include "coll_safebasic/lib/stock_parameters.h"

static bool has_offloads(void)
{
    return safebasic_stock.offloaded;
}

/* If coll/ucc offers the collective, any call that reaches us is one that it has declined. */
static bool comes_from_ucc(const struct call *call)
{
    mca_coll_base_avail_coll_t *item;
    OPAL_LIST_FOREACH (item, hotfix_coll_enabled_modules(call->comm), mca_coll_base_avail_coll_t)
        if (strcmp(item->ac_component_name, "ucc") == 0)
            return hotfix_coll_slots(call->comm)[slot_of(call->kind, call->form)].module ==
                   item->ac_module;
    return false;
}

static enum diagnosis detect_derived_type(const struct call *call)
{
    return (call->send.used && is_derived(call->send.type)) ||
                   (call->receive.used && is_derived(call->receive.type))
               ? EXPOSED
               : SOUND;
}

static const struct coll_rule declined_calls = {
    .phase = FIRST,
    .kinds = UNIFORM | (VECTORS & ~ONLY(ALLTOALLW)),
    .forms = EVERY_FORM,
    .groups = INTRA,
    .is_needed = has_offloads,
    .applies = comes_from_ucc,
    .triggers = ANY_CALL,
    .detect = detect_derived_type,
};

const struct coll_fix offload_mixed_types_fix = {
    .base = {.id = FIX_offload_mixed_types},
    .rules = RULES(&declined_calls),
    .why_idle = safebasic_why_ucc_is_idle,
};
