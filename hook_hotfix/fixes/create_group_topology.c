/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi_comm_create_group copies the parent's topology, as a duplicate does. The new communicator
 * then claims neighbors that it does not have. We take the topology off again.
 *
 * Upstream: no report found. */
#include "common/host/patch.h"
#include "common/host/topologies.h"
#include "hook_hotfix/lib/descriptor.h"

static __typeof__(&ompi_comm_create_group) next_create_group;

static int create_group(ompi_communicator_t *parent, ompi_group_t *group, int tag,
                        ompi_communicator_t **made)
{
    int status = next_create_group(parent, group, tag, made);
    if (status != OMPI_SUCCESS || !OMPI_COMM_IS_TOPO(*made))
        return status;
    /* Many programs never ask for it. */
    RECORD_FINDING(FIX_create_group_topology, HOTFIX_EXPOSED, "the parent has a topology");
    if (!count_repair(FIX_create_group_topology))
        return status;
    mca_topo_base_module_t *topology = *hotfix_comm_topology(*made);
    HOTFIX_WRITE((*made)->c_flags, (*made)->c_flags & ~topology->type);
    HOTFIX_WRITE(*hotfix_comm_topology(*made), NULL);
    OBJ_RELEASE(topology);
    return status;
}

const struct library_fix create_group_topology_fix = {
    .base = {.id = FIX_create_group_topology},
    .hooks = HOOKS({IMPORT_HOOK(ompi_comm_create_group, next_create_group, create_group)})};
