/* Sends a stock window's operations down the chain of repairs. */
#include "osc_ucxfix/fixes.h"

int pass_piece(struct window *window, struct operation piece, repair *next)
{
    MPI_Request request = MPI_REQUEST_NULL;
    if (!piece.request)
        return next(window, &piece);
    piece.request = &request;
    int status = next(window, &piece);
    return status == MPI_SUCCESS ? PMPI_Wait(&request, MPI_STATUS_IGNORE) : status;
}

int pass_and_flush(struct window *window, struct operation operation, repair *next)
{
    ompi_request_t **request = operation.request;
    operation.request = NULL;
    int status = next(window, &operation);
    if (status == MPI_SUCCESS)
        status = window->stock.osc_flush_local(operation.rank, window->win);
    operation.request = request;
    return operation_done(&operation, status);
}

void mend_operations(struct window *window, ompi_osc_base_module_t *table)
{
    if (window->component == STOCK_OTHER)
        return;
    window->perform = repair_sizes;
    window->has_shortcut = !window->by_region && !window->single_intrinsic;
    operation_take_over(table);
}
