/* SPDX-License-Identifier: BSD-3-Clause */
/* mca_btl_tcp_endpoint_start_connect never turns to another link. So what ob1 sends over one that a
 * firewall closes waits for ever, or ends the job. We probe every link to a host before it is used.
 *
 * Upstream: no report found. */
#include "pml_sync/lib/descriptor.h"
#include "pml_sync/lib/tcp/judgements.h"
#include "pml_sync/lib/tcp/steering.h"

static const char *arm(void)
{
    HOTFIX_ASSERT(hotfix_is_on(FIX_tcp_silent_link)); /* since it cannot observe */
    link_checks.probes_all = true;
    return NULL;
}

static const struct pml_hook hooks[] = {{TCP_HOOK(btl_send, send_after_steering, steer_send, NULL)},
                                        {TCP_HOOK(btl_put, put_after_steering, steer_put, NULL)},
                                        {0}};

const struct pml_fix tcp_silent_link_fix = {
    {FIX_tcp_silent_link, arm, .disarm = stop_steering}, .components = BTL_TCP, .hooks = hooks};
