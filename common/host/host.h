/* SPDX-License-Identifier: BSD-3-Clause */
/* The host boundary: only this folder knows Open MPI's version, or a layout that varies. What
 * differs between series is in 4.1/, 5.0/ and 6.0/, one of which is on the include path. */
#ifndef HOTFIX_HOST_H
#define HOTFIX_HOST_H

#include "common/host/headers.h"
#include "common/release.h"
#include "series.h"

#include <stddef.h>

/* What a subclass of mca_coll_base_module_t leaves free after it: the base grew in 5.0.10. */
enum {
    HOTFIX_COLL_MODULE_GROWTH = 8
};

/* Finds the running release, and writes what keeps this build from serving it, or "". */
void hotfix_host_examine(struct hotfix_release *release, char *problem, size_t size);

/* Checks the accessors below against values that MPI_COMM_NULL is known to hold. */
bool hotfix_host_communicators_match(void);

/* 5.0.7 put a field into the middle of the communicator. Those up to c_flags and c_assertions
 * stay put. Later ones are reached only through this macro, never directly, nor through an
 * inline function of Open MPI's such as ompi_comm_size. It serves c_local_group and all after. */
#define HOTFIX_COMM_FIELD(comm, field) \
    (*(__typeof__((comm)->field) *)((char *)&(comm)->field + hotfix_comm_shift()))

static inline ompi_group_t *hotfix_comm_local_group(ompi_communicator_t *comm)
{
    return HOTFIX_COMM_FIELD(comm, c_local_group);
}

/* The local group again on an intracommunicator. */
static inline ompi_group_t *hotfix_comm_remote_group(ompi_communicator_t *comm)
{
    return HOTFIX_COMM_FIELD(comm, c_remote_group);
}

/* The entries up to coll_reduce_local_module are the same in a whole series. */
static inline mca_coll_base_comm_coll_t *hotfix_comm_collectives(ompi_communicator_t *comm)
{
    return HOTFIX_COMM_FIELD(comm, c_coll);
}

static inline opal_process_name_t hotfix_group_member(ompi_group_t *group, int rank)
{
    ompi_proc_t *process = group->grp_proc_pointers[rank];
    if (ompi_proc_is_sentinel(process))
        return ompi_proc_sentinel_to_name((uintptr_t)process);
    return process->super.proc_name;
}

#endif
