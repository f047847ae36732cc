/* SPDX-License-Identifier: BSD-3-Clause */
/* When two jobs join across hosts, connect_release in PRRTE 3.0's daemons frees the second element
 * of an array that has one. Whether mpirun then crashes depends on what lies there.
 *
 * We only report it.
 *
 * Upstream: no report found. */
#include "hook_hotfix/lib/descriptor.h"
#include "ompi/dpm/dpm.h"

static __typeof__(&ompi_dpm_connect_accept) next_meet;

static bool reports(ompi_group_t *group)
{
    bool is_exposed = ompi_group_have_remote_peers(group);
    if (is_exposed)
        RECORD_FINDING(FIX_spawn_across_hosts, HOTFIX_EXPOSED, "jobs join across hosts");
    return is_exposed;
}

/* A spawn ends with this too. Where the other job runs is not known before. */
static int meet(ompi_communicator_t *comm, int root, const char *port, bool connects,
                ompi_communicator_t **joined)
{
    bool is_reported = reports(hotfix_comm_local_group(comm));
    int status = next_meet(comm, root, port, connects, joined);
    if (!is_reported && status == OMPI_SUCCESS)
        reports(hotfix_comm_remote_group(*joined));
    return status;
}

const struct library_fix spawn_across_hosts_fix = {
    .base = {.id = FIX_spawn_across_hosts},
    .hooks = HOOKS({IMPORT_HOOK(ompi_dpm_connect_accept, next_meet, meet)}),
};
