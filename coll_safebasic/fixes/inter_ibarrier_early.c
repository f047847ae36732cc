/* SPDX-License-Identifier: BSD-3-Clause */
/* In libnbc's barrier on an intercommunicator, nbc_barrier_inter_init, a rank leaves once the other
 * group's leader has heard from the rank's own group, although the other group may be missing.
 *
 * Here a leader hears from the whole other group, and then releases its own.
 *
 * Upstream: no report found. */
#include "coll_safebasic/lib/descriptor.h"
#include "coll_safebasic/lib/tags.h"

static bool has_more_than_leaders(const struct call *call)
{
    return call->module->wider > 1;
}

static enum diagnosis detect_unheard_ranks(const struct call *call)
{
    return call->module->peers > 1 ? EXPOSED : PRECAUTION;
}

static enum outcome hear_from_all(struct repair *repair)
{
    const struct call *call = &repair->call;
    struct plan *plan = &repair->plan;
    const struct block nothing = {NULL, 0, MPI_BYTE};
    ompi_communicator_t *local = hotfix_coll_local_comm(call->comm);
    int tag = safebasic_take_tag(call, 0), local_tag = safebasic_local_tag(call, tag);
    safebasic_plan_hold_comm(plan, local);

    safebasic_plan_send(plan, nothing, 0, tag, call->comm);
    if (rank_in(call) > 0) {
        safebasic_plan_receive(plan, nothing, 0, local_tag, local);
        return REPLACED;
    }
    int arrivals = plan->step_count;
    for (int peer = 0; peer < call->module->peers; peer++)
        safebasic_plan_receive(plan, nothing, peer, tag, call->comm);
    safebasic_plan_await(plan, arrivals);
    for (int member = 1; member < call->module->size; member++)
        safebasic_plan_send(plan, nothing, member, local_tag, local);
    return REPLACED;
}

static const struct coll_rule early_exit = {
    .phase = ALGORITHM,
    .kinds = ONLY(BARRIER),
    .forms = LATER,
    .groups = INTER,
    .applies = has_more_than_leaders,
    .triggers = ANY_CALL,
    .detect = detect_unheard_ranks,
    .repair = hear_from_all,
};

const struct coll_fix inter_ibarrier_early_fix = {
    .base = {.id = FIX_inter_ibarrier_early},
    .rules = RULES(&early_exit),
};
