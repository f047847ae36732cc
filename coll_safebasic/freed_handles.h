/* coll_freed_handles: see freed_handles.c. */
#ifndef SAFEBASIC_FREED_HANDLES_H
#define SAFEBASIC_FREED_HANDLES_H

#include "coll_safebasic/repair.h"
#include "common/host/coll_request.h"
#include "common/host/comm_references.h"

/* Makes the plan hold the call's datatypes and operation, where the bindings do not. */
void safebasic_hold_handles(struct repair *repair);

/* Calls stock, and ties what the plan holds, and the communicator, to stock's request. */
int safebasic_start_with_holdings(struct repair *repair);

int safebasic_free_request_and_comm(ompi_request_t **handle);

/* For a request that does nothing, stock uses shared or minimal objects. */
static inline bool is_idle_request(const ompi_request_t *request)
{
    return request->req_type == OMPI_REQUEST_NOOP || request == &ompi_request_empty;
}

/* Keeps `comm` alive until stock's request is freed. */
static inline void keep_comm_for(ompi_request_t *request, ompi_communicator_t *comm)
{
    if (OMPI_COMM_IS_INTRINSIC(comm) || is_idle_request(request))
        return;
    hotfix_comm_retain(comm);
    hotfix_coll_request_belongs_to(request, comm);
    *hotfix_coll_request_spare(request) = (void *)request->req_free;
    request->req_free = safebasic_free_request_and_comm;
}

/* Open MPI frees a failed request and then calls its communicator's error handler. If that request
 * is the last to hold the communicator, MPI_Finalize gets to release it. */
static inline void spare_comm_of_failed(ompi_request_t *request)
{
    opal_object_t *comm = (opal_object_t *)request->req_mpi_object.comm;
    if (request->req_status.MPI_ERROR != MPI_SUCCESS && comm->obj_reference_count == 1 &&
        !OMPI_COMM_IS_INTRINSIC(request->req_mpi_object.comm))
        OBJ_RETAIN(comm);
}

#endif
