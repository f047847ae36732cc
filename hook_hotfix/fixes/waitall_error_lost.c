/* SPDX-License-Identifier: BSD-3-Clause */
/* If any request has failed before the call, ompi_request_default_wait_all goes wrong in two ways.
 * On 4.1 with threads, it spins until it is signalled, which it never is. Since 5.0.10, it returns
 * success unless it was given statuses. We look at the requests before and after every such call.
 *
 * Upstream: no report found; commit 6a406fb3c9 ends the hang in 5.0.0, and the lost error came with
 * commit 1054b59773. */
#include "common/host/requests.h"
#include "hook_hotfix/lib/descriptor.h"
#include "hook_hotfix/lib/lost_errors.h"

static const char *arm(void)
{
    if (HOTFIX_WAITALL_HANGS_ON_FAILURE && !opal_using_threads()) {
        hotfix_not_in_use(FIX_waitall_error_lost, "on this release it takes a job with threads");
        return NULL;
    }
    return watch_for_lost_errors(FIX_waitall_error_lost) ? NULL : "memory is short";
}

const struct library_fix waitall_error_lost_fix = {.base = {FIX_waitall_error_lost, .arm = arm,
                                                            .disarm = stop_watching_for_lost_errors,
                                                            .reads = READS_REQUESTS}};
