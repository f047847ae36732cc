/* SPDX-License-Identifier: BSD-3-Clause */
/* Freeing a handle only marks it, and operations that use it must go on. But NBC_Schedule_request
 * holds no reference to a collective's communicator, and ompi_coll_base_retain_op and
 * ompi_coll_base_retain_datatypes none to a persistent collective's operation and datatypes.
 *
 * They are held until the request is freed. Only then does it show whether the user freed them
 * first, so lib/handles.c counts and reports that.
 *
 * Upstream: no report found; ompi#1304 led to the holding of nonblocking collectives' datatypes. */
#include "coll_safebasic/fixes/coll_freed_handles.h"

#include "coll_safebasic/lib/neighbors.h"

int safebasic_free_request_and_comm(ompi_request_t **handle)
{
    opal_object_t *comm = (opal_object_t *)(*handle)->req_mpi_object.comm;
    int status = free_as_stock(handle, (ompi_request_free_fn_t)*hotfix_coll_request_spare(*handle));
    if (status == OMPI_SUCCESS)
        release_users_handle(comm);
    return status;
}

static int count_types(struct repair *repair, const struct side *side)
{
    const struct call *call = &repair->call;
    if (!is_kind(call, NEIGHBORS))
        return call->module->peers;
    const struct neighbors *neighbors = safebasic_neighbors(call);
    if (neighbors)
        return side == &call->send ? neighbors->destination_count : neighbors->source_count;
    safebasic_plan_note(&repair->plan, MPI_ERR_NO_MEM);
    return 0;
}

static void hold_types(struct repair *repair, const struct side *side)
{
    ompi_datatype_t *const *types = side->types ? side->types : &side->type;
    for (int i = 0, count = side->types ? count_types(repair, side) : 1; i < count; i++)
        if (types[i] && is_derived(types[i]))
            safebasic_plan_hold_handle(&repair->plan, types[i]);
}

static enum outcome hold_handles(struct repair *repair)
{
    const struct call *call = &repair->call;
    bool one_type = is_kind(call, REDUCTIONS);
    if (call->send.used && !(one_type && call->receive.used))
        hold_types(repair, &call->send);
    if (call->receive.used)
        hold_types(repair, &call->receive);
    if (call->op && !ompi_op_is_intrinsic(call->op))
        safebasic_plan_hold_handle(&repair->plan, call->op);
    return PASSED_ON;
}

static enum diagnosis always_assist(const struct call *call)
{
    (void)call;
    return ASSISTING;
}

static const struct coll_rule persistent_handles = {
    .phase = FIRST,
    .kinds = EVERY_KIND,
    .forms = ONLY(PERSISTENT),
    .groups = INTRA_AND_INTER,
    .triggers = ANY_CALL,
    .detect = always_assist,
    .repair = hold_handles,
};

/* 4.1's MPI_Ialltoallw holds only as many types as the communicator has neighbours. */
static const struct coll_rule alltoallw_types = {
    .phase = FIRST,
    .kinds = ONLY(ALLTOALLW),
    .forms = ONLY(NONBLOCKING),
    .groups = INTRA_AND_INTER,
    .triggers = DERIVED_BLOCK,
    .detect = always_assist,
    .repair = hold_handles,
};

const struct coll_fix coll_freed_handles_fix = {
    .base = {.id = FIX_coll_freed_handles},
    .rules = RULES(&persistent_handles, &alltoallw_types),
};
