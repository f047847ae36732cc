/* coll_freed_handles: freeing a handle only marks it, and operations that use it must go on. Stock
 * holds no collective's communicator, and no persistent collective's datatypes or operation.
 *
 * They are held until the request is freed, which we learn by standing in for its free function. */
#include "coll_safebasic/freed_handles.h"

#include "coll_safebasic/neighbors.h"

#include <stdlib.h>

struct keeper {
    ompi_request_free_fn_t free_request;
    struct plan plan;
};

static void hold_types(struct repair *repair, const struct side *side)
{
    const struct call *call = &repair->call;
    if (!side->types) {
        if (side->type && is_derived(side->type))
            safebasic_plan_hold_handle(&repair->plan, side->type);
        return;
    }
    int count = call->module->peers;
    if (is_kind(call, NEIGHBORS)) {
        const struct neighbors *neighbors = safebasic_neighbors(repair);
        count = side == &call->send ? neighbors->destination_count : neighbors->source_count;
    }
    for (int i = 0; i < count; i++)
        if (is_derived(side->types[i]))
            safebasic_plan_hold_handle(&repair->plan, side->types[i]);
}

void safebasic_hold_handles(struct repair *repair)
{
    const struct call *call = &repair->call;
    /* 4.1's MPI_Ialltoallw holds only as many types as the communicator has neighbours. */
    if (call->form == NONBLOCKING && call->kind != ALLTOALLW)
        return;
    bool one_type = is_kind(call, REDUCTIONS);
    if (call->send.used && !(one_type && call->receive.used))
        hold_types(repair, &call->send);
    if (call->receive.used)
        hold_types(repair, &call->receive);
    if (call->op && !ompi_op_is_intrinsic(call->op))
        safebasic_plan_hold_handle(&repair->plan, call->op);
}

/* Stock reuses its requests, so it gets this one back as it made it. */
static int free_as_stock(ompi_request_t **handle, ompi_request_free_fn_t stock_free)
{
    ompi_request_t *request = *handle;
    ompi_request_free_fn_t ours = request->req_free;
    spare_comm_of_failed(request);
    request->req_free = stock_free;
    request->req_type = OMPI_REQUEST_COLL;
    int status = stock_free(handle);
    if (status != OMPI_SUCCESS) {
        request->req_free = ours;
        hotfix_coll_request_belongs_to(request, request->req_mpi_object.comm);
    }
    return status;
}

int safebasic_free_request_and_comm(ompi_request_t **handle)
{
    opal_object_t *comm = (opal_object_t *)(*handle)->req_mpi_object.comm;
    int status = free_as_stock(handle, (ompi_request_free_fn_t)*hotfix_coll_request_spare(*handle));
    if (status != OMPI_SUCCESS)
        return status;
    if (comm->obj_reference_count == 1)
        hotfix_count(FIX_coll_freed_handles);
    OBJ_RELEASE(comm);
    return OMPI_SUCCESS;
}

static int free_request_and_holdings(ompi_request_t **handle)
{
    struct keeper *keeper = *hotfix_coll_request_spare(*handle);
    int status = free_as_stock(handle, keeper->free_request);
    if (status != OMPI_SUCCESS)
        return status;
    safebasic_plan_free(&keeper->plan);
    free(keeper);
    return OMPI_SUCCESS;
}

int safebasic_start_with_holdings(struct repair *repair)
{
    const struct call *call = &repair->call;
    safebasic_plan_hold_comm(&repair->plan, call->comm);
    struct keeper *keeper = repair->plan.error ? NULL : malloc(sizeof *keeper);
    if (!keeper)
        return MPI_ERR_NO_MEM;
    int status = safebasic_call_stock(repair, call->request);
    if (status != OMPI_SUCCESS || is_idle_request(*call->request)) {
        free(keeper);
        return status;
    }
    ompi_request_t *request = *call->request;
    *keeper = (struct keeper){request->req_free, repair->plan};
    repair->plan = (struct plan){0};
    hotfix_coll_request_belongs_to(request, call->comm);
    *hotfix_coll_request_spare(request) = keeper;
    request->req_free = free_request_and_holdings;
    return OMPI_SUCCESS;
}
