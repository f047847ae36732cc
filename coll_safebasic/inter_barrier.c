/* inter_ibarrier_early: in libnbc's barrier on an intercommunicator, a rank leaves once the other
 * group's leader has heard from the rank's own group, although the other group may be missing.
 *
 * Here a leader hears from the whole other group, and then releases its own. */
#include "coll_safebasic/fixes.h"

enum outcome safebasic_fix_inter_barrier(struct repair *repair)
{
    const struct call *call = &repair->call;
    struct plan *plan = &repair->plan;
    if (call->module->wider == 1)
        return PASSED_ON;
    hotfix_count(FIX_inter_ibarrier_early);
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
