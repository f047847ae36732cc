/* SPDX-License-Identifier: BSD-3-Clause */
#include "coll_safebasic/lib/stock_request.h"

#include "coll_safebasic/lib/stock.h"

#include <stdlib.h>

struct keeper {
    ompi_request_free_fn_t free_request;
    struct plan plan;
};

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
    int status = safebasic_call_stock(call, call->request);
    if (status != OMPI_SUCCESS || is_idle_request(*call->request)) {
        free(keeper);
        return status;
    }
    ompi_request_t *request = *call->request;
    *keeper = (struct keeper){request->req_free, repair->plan};
    repair->plan = (struct plan){0};
    stand_in_for_free(request, call->comm, free_request_and_holdings, keeper);
    return OMPI_SUCCESS;
}
