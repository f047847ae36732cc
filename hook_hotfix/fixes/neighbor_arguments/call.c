/* SPDX-License-Identifier: BSD-3-Clause */
#include "hook_hotfix/fixes/neighbor_arguments/call.h"

#include "ompi/errhandler/errcode-internal.h"
#include "ompi/mca/coll/base/coll_base_util.h"

/* Open MPI does not promise to export it. */
#pragma weak ompi_coll_base_retain_datatypes

static bool is_usable(const void *buffer, MPI_Count count, MPI_Datatype type)
{
    return buffer != MPI_IN_PLACE && count >= 0 && type && type != MPI_DATATYPE_NULL &&
           ompi_datatype_is_committed(type) && ompi_datatype_is_valid(type);
}

/* A process that is alone can only be its own neighbor, so the binding's check is right for it. */
bool may_pass_binding(const struct neighbor_call *call, struct hotfix_degrees degrees)
{
    if (degrees.in > 0 && hotfix_comm_local_group(call->comm)->grp_proc_count == 1)
        return false;
    return degrees.in >= 0 && is_usable(call->out, call->out_count, call->out_type) &&
           is_usable(call->in, call->in_count, call->in_type) && &ompi_coll_base_retain_datatypes;
}

static int conclude(const struct neighbor_call *call, int status)
{
    if (status == OMPI_SUCCESS && call->form != BLOCKING)
        ompi_coll_base_retain_datatypes(*call->request, call->out_type, call->in_type);
    if (status == OMPI_SUCCESS)
        return MPI_SUCCESS;
    status = ompi_errcode_get_mpi_code(status);
    PMPI_Comm_call_errhandler(call->comm, status);
    return status;
}

int alltoall_past_binding(const struct neighbor_call *call)
{
    const mca_coll_base_comm_coll_t *table = hotfix_comm_collectives(call->comm);
    if (call->form == BLOCKING)
        return conclude(call, table->coll_neighbor_alltoall(UNIFORM_ARGUMENTS_OF(call),
                                                            table->coll_neighbor_alltoall_module));
    if (call->form == NONBLOCKING)
        return conclude(call,
                        table->coll_ineighbor_alltoall(UNIFORM_ARGUMENTS_OF(call), call->request,
                                                       table->coll_ineighbor_alltoall_module));
    return conclude(call, table->coll_neighbor_alltoall_init(
                              UNIFORM_ARGUMENTS_OF(call), call->info, call->request,
                              table->coll_neighbor_alltoall_init_module));
}
