/* SPDX-License-Identifier: BSD-3-Clause */
/* The mpirun of this release reads freed memory when jobs were spawned across hosts, and may crash.
 *
 * We only report it.
 *
 * Upstream: no report found. */
#include "common/host/runtime.h"
#include "hook_hotfix/lib/descriptor.h"
#include "ompi/dpm/dpm.h"

static __typeof__(&ompi_dpm_spawn) next_spawn;

/* Where the new processes will run is not known before mpirun has placed them. */
static int spawn(int count, const char *commands[], char **arguments[], const int processes[],
                 const MPI_Info hints[], const char *port)
{
    if (opal_process_info.num_local_peers + 1U < hotfix_runtime_job_size())
        RECORD_FINDING(FIX_spawn_across_hosts, HOTFIX_EXPOSED, "a job on several hosts");
    return next_spawn(count, commands, arguments, processes, hints, port);
}

const struct library_fix spawn_across_hosts_fix = {
    .base = {.id = FIX_spawn_across_hosts},
    .hooks = HOOKS({IMPORT_HOOK(ompi_dpm_spawn, next_spawn, spawn)}),
};
