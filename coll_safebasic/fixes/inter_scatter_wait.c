/* SPDX-License-Identifier: BSD-3-Clause */
/* On an intercommunicator the root of mca_coll_basic_scatter_inter steps through its request array
 * as it sends, and then waits from where it stopped, on whatever lies past its requests.
 *
 * The root sends the same messages here and waits for them, so its peers need no fix.
 *
 * Upstream: ompi#12482; fixed on main by commit 6f8ae384c6. */
#include "coll_safebasic/lib/descriptor.h"
#include "coll_safebasic/lib/stock.h"
#include "coll_safebasic/lib/stock_parameters.h"

/* What happens depends on the memory past the array, and on how soon the messages leave. */
static enum diagnosis detect_root(const struct call *call)
{
    return call->root == MPI_ROOT ? EXPOSED : SOUND;
}

static enum outcome send_and_wait(struct repair *repair)
{
    const struct call *call = &repair->call;
    for (int peer = 0; peer < call->module->peers; peer++)
        safebasic_plan_send(&repair->plan, block_of(&call->send, peer), peer,
                            MCA_COLL_BASE_TAG_SCATTER, call->comm);
    return REPLACED;
}

static const struct coll_rule lost_requests = {
    .phase = ALGORITHM,
    .kinds = ONLY(SCATTER),
    .forms = NOW,
    .groups = INTER,
    .applies = goes_to_basic,
    .triggers = ANY_CALL,
    .detect = detect_root,
    .repair = send_and_wait,
};

const struct coll_fix inter_scatter_wait_fix = {
    .base = {.id = FIX_inter_scatter_wait},
    .rules = RULES(&lost_requests),
    .why_idle = safebasic_why_basic_is_idle,
};
