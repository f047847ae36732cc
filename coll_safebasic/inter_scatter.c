/* inter_scatter_wait: coll/basic's root steps through its request array as it sends, then waits
 * from where it stopped, on whatever lies past its requests.
 *
 * The root sends the same messages here and waits for them, so its peers need no fix. */
#include "coll_safebasic/fixes.h"

enum outcome safebasic_fix_inter_scatter(struct repair *repair)
{
    const struct call *call = &repair->call;
    if (!call->module->over_basic || call->root != MPI_ROOT)
        return PASSED_ON;
    hotfix_count(FIX_inter_scatter_wait);
    for (int peer = 0; peer < call->module->peers; peer++)
        safebasic_plan_send(&repair->plan, block_of(&call->send, peer), peer,
                            MCA_COLL_BASE_TAG_SCATTER, call->comm);
    return REPLACED;
}
