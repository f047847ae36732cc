/* SPDX-License-Identifier: BSD-3-Clause */
/* mca_coll_inter_gatherv_inter, mca_coll_inter_scatterv_inter and mca_coll_inter_allgatherv_inter
 * pass a group's data through its leader, which applies the others' counts to its own datatype, and
 * adds them up in an int.
 *
 * Here each block goes straight to a process that knows its layout. That takes no more steps than
 * the leader's linear pass, and saves a copy and an exchange of counts.
 *
 * Upstream: no report found. */
#include "coll_safebasic/lib/direct.h"
#include "coll_safebasic/lib/stock.h"
#include "coll_safebasic/lib/stock_parameters.h"

static bool has_derived_type(const struct side *side)
{
    return side->used && is_derived(side->type);
}

static bool adds_up_past_int(const struct call *call, const struct side *side)
{
    size_t total = 0;
    for (int peer = 0; side->used && peer < call->module->peers; peer++)
        total += (size_t)hotfix_count_at(side->counts, peer);
    return total > INT_MAX;
}

/* Predefined types with one signature are one type, except that an empty block may name any. */
static enum diagnosis detect_differing_types(const struct call *call)
{
    bool scatters = call->kind == SCATTERV;
    const struct side *single = scatters ? &call->receive : &call->send;
    const struct side *many = scatters ? &call->send : &call->receive;
    bool leads_idly =
        single->used && single->count == 0 && rank_in(call) == 0 && call->module->size > 1;
    bool differs = has_derived_type(single) || (scatters && has_derived_type(many)) || leads_idly;
    return differs || adds_up_past_int(call, many) ? EXPOSED : PRECAUTION;
}

static const char *why_idle(void)
{
    return safebasic_priority_of("inter") < 0 ? "coll/inter is not in use" : NULL;
}

static const struct coll_rule through_the_leader = {
    .phase = ALGORITHM,
    .kinds = INTER_VECTORS,
    .forms = NOW,
    .groups = INTER,
    .applies = goes_to_inter,
    .triggers = ANY_CALL,
    .detect = detect_differing_types,
    .repair = safebasic_send_directly,
};

const struct coll_fix inter_vector_types_fix = {
    .base = {.id = FIX_inter_vector_types},
    .rules = RULES(&through_the_leader),
    .why_idle = why_idle,
};
