/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi_dpm_connect_accept meets the other side under keys that it makes from the port's name. With
 * the runtime of these releases, a second connection under the same keys hangs or fails.
 *
 * We only report it.
 *
 * Upstream: no report found. */
#include "common/lib/checksum.h"
#include "hook_hotfix/lib/descriptor.h"
#include "ompi/dpm/dpm.h"

#include <string.h>

enum {
    REMEMBERED_PORTS = 16
};

static __typeof__(&ompi_dpm_connect_accept) next_meet;

static bool was_used(const char *port)
{
    static uint64_t used[REMEMBERED_PORTS];
    static unsigned count;
    uint64_t sum = hotfix_checksum(HOTFIX_EMPTY_CHECKSUM, port, strlen(port));
    for (int i = 0; i < REMEMBERED_PORTS; i++)
        if (__atomic_load_n(&used[i], __ATOMIC_RELAXED) == sum)
            return true;
    unsigned place = __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED) % REMEMBERED_PORTS;
    __atomic_store_n(&used[place], sum, __ATOMIC_RELAXED);
    return false;
}

/* Only the root's port is significant. */
static int meet(ompi_communicator_t *comm, int root, const char *port, bool connects,
                ompi_communicator_t **joined)
{
    int rank;
    if (PMPI_Comm_rank(comm, &rank) == MPI_SUCCESS && rank == root && port && was_used(port))
        RECORD_FINDING(FIX_reconnect_on_one_port, HOTFIX_EXPOSED, "a port that was used before");
    return next_meet(comm, root, port, connects, joined);
}

const struct library_fix reconnect_on_one_port_fix = {
    .base = {.id = FIX_reconnect_on_one_port},
    .hooks = HOOKS({IMPORT_HOOK(ompi_dpm_connect_accept, next_meet, meet)}),
};
