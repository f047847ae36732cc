/* SPDX-License-Identifier: BSD-3-Clause */
/* component_select in 5.0's osc/ucx files its endpoints under the peers' ranks in MPI_COMM_WORLD.
 * In a window over spawned or connected jobs those repeat, so data goes to the wrong process.
 *
 * We make a window of our own on UCP instead: lib/own_window/.
 *
 * Upstream: no report found. */
#include "osc_ucxfix/lib/descriptor.h"
#include "osc_ucxfix/lib/replacement.h"

/* It depends on which ranks this process has reached before, in any window. */
static enum hotfix_finding detect(const struct window *window, const struct creation *new)
{
    (void)window;
    return host_spans_jobs(new->comm) ? HOTFIX_EXPOSED : HOTFIX_SOUND;
}

static int replace(struct window *window, const struct creation *new)
{
    return replace_with_own(window, new, FIX_ucx_joined_jobs, OMPI_ERR_OUT_OF_RESOURCE);
}

const struct osc_fix ucx_joined_jobs_fix = {
    .base = {.id = FIX_ucx_joined_jobs, .arm = require_ucp},
    .components = ON(UCX),
    .detect = detect,
    .replace = replace,
};
