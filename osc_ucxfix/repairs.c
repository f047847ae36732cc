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

/* Most puts and gets describe both sides alike, and need nothing from us. */
static ompi_osc_base_module_t chained;

static int put(const void *origin, int count, ompi_datatype_t *type, int rank, ptrdiff_t at,
               int target_count, ompi_datatype_t *target_type, ompi_win_t *win)
{
    const ompi_osc_base_module_t *table =
        type == target_type && count == target_count ? &window_of(win)->stock : &chained;
    return table->osc_put(origin, count, type, rank, at, target_count, target_type, win);
}

static int get(void *result, int count, ompi_datatype_t *type, int rank, ptrdiff_t at,
               int target_count, ompi_datatype_t *target_type, ompi_win_t *win)
{
    const ompi_osc_base_module_t *table =
        type == target_type && count == target_count ? &window_of(win)->stock : &chained;
    return table->osc_get(result, count, type, rank, at, target_count, target_type, win);
}

void mend_operations(struct window *window, ompi_osc_base_module_t *table)
{
    if (window->component == STOCK_OTHER)
        return;
    window->perform = repair_sizes;
    operation_take_over(&chained);
    operation_take_over(table);
    if (!window->by_region) {
        table->osc_put = put;
        table->osc_get = get;
    }
}
