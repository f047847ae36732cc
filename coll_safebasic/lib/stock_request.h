/* SPDX-License-Identifier: BSD-3-Clause */
/* Keeping things alive until a request of stock's is freed, which we learn by standing in for its
 * free function. */
#ifndef SAFEBASIC_STOCK_REQUEST_H
#define SAFEBASIC_STOCK_REQUEST_H

#include "coll_safebasic/lib/handles.h"
#include "coll_safebasic/lib/repair.h"
#include "common/host/coll_request.h"

/* Calls stock, and ties what the plan holds, and the communicator, to stock's request. */
int safebasic_start_with_holdings(struct repair *repair);

/* For a request that does nothing, stock uses shared or minimal objects. */
static inline bool is_idle_request(const ompi_request_t *request)
{
    return request->req_type == OMPI_REQUEST_NOOP || request == &ompi_request_empty;
}

/* `ours` finds `context` in hotfix_coll_request_spare, and must call free_as_stock. */
static inline void stand_in_for_free(ompi_request_t *request, ompi_communicator_t *comm,
                                     ompi_request_free_fn_t ours, void *context)
{
    HOTFIX_ASSERT(!is_idle_request(request));
    hotfix_coll_request_belongs_to(request, comm);
    HOTFIX_WRITE(*hotfix_coll_request_spare(request), context);
    HOTFIX_WRITE(request->req_free, ours);
}

/* Stock reuses its requests, so it gets this one back as it made it. */
static inline int free_as_stock(ompi_request_t **handle, ompi_request_free_fn_t stock_free)
{
    ompi_request_t *request = *handle;
    ompi_request_free_fn_t ours = request->req_free;
    spare_comm_of_failed(request);
    HOTFIX_WRITE(request->req_free, stock_free);
    HOTFIX_WRITE(request->req_type, OMPI_REQUEST_COLL);
    int status = stock_free(handle);
    if (status != OMPI_SUCCESS) {
        HOTFIX_WRITE(request->req_free, ours);
        hotfix_coll_request_belongs_to(request, request->req_mpi_object.comm);
    }
    return status;
}

#endif
