/* osc/ucx's request-based operations.
 * - In 5.0 each put or get starts a flush, which holds a reference to every endpoint. UCX counts
 *   those in eight bits, so we complete them long before that overflows.
 * - In 4.1 an accumulate's request is complete at once, even while a fetch or a replacement still
 *   uses the buffers. We flush first. */
#include "common/host/osc_host.h"
#include "osc_ucxfix/fixes.h"

enum {
    MOST_PENDING = 128
};

static int call_stock(struct window *window, const struct operation *operation)
{
    return operation_call(&window->stock, operation, window->win);
}

static int call_within_limit(struct window *window, const struct operation *operation)
{
    /* Of the process, because windows share their endpoints. */
    static unsigned started;
    int status = call_stock(window, operation);
    if (status != MPI_SUCCESS || REQUEST_COMPLETE(*operation->request) ||
        __atomic_add_fetch(&started, 1, __ATOMIC_RELAXED) % MOST_PENDING != 0)
        return status;
    hotfix_count(FIX_ucx_requests);
    return window->stock.osc_flush_all(window->win);
}

int repair_requests(struct window *window, const struct operation *operation)
{
    if (!operation->request || window->component != STOCK_UCX ||
        !window_has(window, FIX_ucx_requests))
        return call_stock(window, operation);
    if (!HOST_IS_4_1 && is_transfer(operation))
        return call_within_limit(window, operation);
    if (!HOST_IS_4_1 || (operation->op != MPI_NO_OP && operation->op != MPI_REPLACE))
        return call_stock(window, operation);
    hotfix_count(FIX_ucx_requests);
    return pass_and_flush(window, *operation, call_stock);
}
