/* SPDX-License-Identifier: BSD-3-Clause */
/* mca_btl_tcp_endpoint_start_connect never turns to another link. So what ob1 sends over one that a
 * firewall closes waits for ever, or ends the job.
 *
 * We follow the first connection over each link (lib/tcp/attempts.h). Only if that stalls or fails
 * do we probe the link, and send over another if it is closed.
 *
 * Upstream: no report found. */
#include "common/host/patch.h"
#include "common/host/variables.h"
#include "pml_sync/lib/descriptor.h"
#include "pml_sync/lib/parameters.h"
#include "pml_sync/lib/tcp/attempts.h"
#include "pml_sync/lib/tcp/held_fragments.h"
#include "pml_sync/lib/tcp/judgements.h"
#include "pml_sync/lib/tcp/peers.h"
#include "pml_sync/lib/tcp/steering.h"

#include <dlfcn.h>

static struct hotfix_patches patches;

/* As those do that put sockets on RDMA. They may not let a socket change its number. */
static bool library_replaces_sockets(void)
{
    Dl_info duplicating, other;
    return dladdr(dlsym(RTLD_DEFAULT, "dup2"), &duplicating) &&
           dladdr(dlsym(RTLD_DEFAULT, "getppid"), &other) &&
           duplicating.dli_fbase != other.dli_fbase;
}

/* A progress thread connects while the program computes, and we could not. With fault tolerance, a
 * send to a lost process ends by itself, and ob1 reuses the request of the fragment that we hold.
 */
static const char *why_unused(unsigned components)
{
    const int *has_thread =
        hotfix_storage_as(hotfix_variable("btl_tcp_progress_thread"), MCA_BASE_VAR_TYPE_INT);
    (void)components;
    if (has_thread && *has_thread)
        return "btl/tcp connects in a thread of its own";
    if (tolerates_faults())
        return "with fault tolerance, a connection that fails means a lost process";
    return library_replaces_sockets() ? "a preloaded library replaces the kernel's sockets" : NULL;
}

static const char *arm(void)
{
    HOTFIX_ASSERT(hotfix_is_on(FIX_tcp_silent_link)); /* since it cannot observe */
    if (!hotfix_redirect_import(&patches, (const void *)tcp_modules->btl->btl_add_procs, "connect",
                                NULL, connect_or_take_offer))
        return "btl/tcp's calls of connect cannot be redirected";
    link_checks.follows_attempts = true;
    link_checks.follows_only_link = sync_parameters.has_connect_timeout;
    return NULL;
}

static void disarm(void)
{
    stop_steering();
    hotfix_undo(&patches);
}

static const struct pml_hook hooks[] = {{TCP_HOOK(btl_send, send_after_steering, steer_send, NULL)},
                                        {TCP_HOOK(btl_put, put_after_steering, steer_put, NULL)},
                                        {0}};

const struct pml_fix tcp_silent_link_fix = {{FIX_tcp_silent_link, arm, .disarm = disarm},
                                            .components = BTL_TCP,
                                            .why_unused = why_unused,
                                            .hooks = hooks};
