/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi_osc_rdma_query_btls of 4.1 finds no transport for a process alone. Where osc/pt2pt and
 * osc/ucx are excluded, ompi_osc_base_select then has no component for a window on MPI_COMM_SELF.
 *
 * We make a window of our own, which needs no UCP: lib/own_window/.
 *
 * Upstream: ompi#10726 and ompi#11391. */
#include "osc_ucxfix/lib/descriptor.h"
#include "osc_ucxfix/lib/replacement.h"

static enum hotfix_finding detect(const struct window *window, const struct creation *new)
{
    (void)new;
    return window->ranks == 1 ? HOTFIX_HIT : HOTFIX_SOUND;
}

static int replace(struct window *window, const struct creation *new)
{
    return replace_with_own(window, new, FIX_rma_single_process, OMPI_ERR_OUT_OF_RESOURCE);
}

const struct osc_fix rma_single_process_fix = {
    .base = {.id = FIX_rma_single_process},
    .components = ON(NONE),
    .detect = detect,
    .replace = replace,
};
