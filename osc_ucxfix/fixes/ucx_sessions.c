/* SPDX-License-Identifier: BSD-3-Clause */
/* component_select in 5.0's osc/ucx files its endpoints under the peers' ranks in MPI_COMM_WORLD.
 * Without MPI_Init that is blank, so every process claims rank 0, and all traffic goes to one.
 *
 * We lend MPI_COMM_WORLD this process's rank in the job while stock makes the window.
 *
 * Upstream: no report found. */
#include "common/host/patch.h"
#include "common/host/runtime.h"
#include "osc_ucxfix/lib/descriptor.h"

static bool lacks_world(const struct window *window)
{
    int started;
    (void)window;
    PMPI_Initialized(&started);
    return !started;
}

/* A process that reaches only one other is spared. */
static enum hotfix_finding detect(const struct window *window, const struct creation *new)
{
    (void)window, (void)new;
    return hotfix_runtime_job_size() > 1 ? HOTFIX_EXPOSED : HOTFIX_SOUND;
}

/* Another thread may call MPI_Init meanwhile. */
static int create(struct window *window, struct creation *new)
{
    bool lends = window_repairs(window, FIX_ucx_sessions);
    if (lends)
        HOTFIX_WRITE(MPI_COMM_WORLD->c_my_rank, (int)hotfix_runtime_self().vpid);
    int status = create_rest(window, new);
    if (lends && lacks_world(window))
        HOTFIX_WRITE(MPI_COMM_WORLD->c_my_rank, 0);
    return status;
}

const struct osc_fix ucx_sessions_fix = {
    .base = {.id = FIX_ucx_sessions},
    .components = ON(UCX),
    .applies = lacks_world,
    .detect = detect,
    .create = create,
};
