/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_Parrived must say yes for MPI_REQUEST_NULL. The binding takes that for a request of the wrong
 * kind, before it calls any component. We answer in its place.
 *
 * Upstream: ompi#14003; fixed by commit 6568e7b01c, which is in 5.0.11. */
#include "common/host/requests.h"
#include "hook_hotfix/lib/descriptor.h"

static __typeof__(&MPI_Parrived) next_parrived;

RARELY_CALLED static bool meet_null_request(void)
{
    if (hotfix_found(FIX_parrived_null, HOTFIX_HIT))
        hotfix_describe(FIX_parrived_null, HOTFIX_HIT, "MPI_Parrived", "MPI_REQUEST_NULL");
    return count_repair(FIX_parrived_null);
}

static int parrived(MPI_Request request, int partition, int *flag)
{
    if (request != MPI_REQUEST_NULL || !flag || !meet_null_request())
        return next_parrived(request, partition, flag);
    *flag = true;
    return MPI_SUCCESS;
}

const struct library_fix parrived_null_fix = {
    {.id = FIX_parrived_null},
    .hooks = HOOKS({BINDING_HOOK(MPI_Parrived, next_parrived, parrived)})};
