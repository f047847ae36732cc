/* Sends a stock window's operations down the chain of repairs. */
#include "common/host/components.h"
#include "common/host/osc_host.h"
#include "osc_ucxfix/fixes.h"

const void *code_of_stock(const char *name)
{
    const ompi_osc_base_component_t *component =
        (const void *)hotfix_loaded_component(&ompi_osc_base_framework, name);
    return component->osc_select;
}

int pass_retyped(struct window *window, const struct operation *operation,
                 struct retyping *retyping, repair *next)
{
    int status = retyping->status == MPI_SUCCESS ? next(window, operation) : retyping->status;
    retype_release(retyping);
    return status;
}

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

/* The parameters at which stock changes its way of working. */
static void learn_thresholds(struct window *window)
{
    if (window->component == STOCK_UCX) {
        const bool *later = host_osc_parameter("ucx", "enable_nonblocking_accumulate", NULL);
        window->computes_later = later && *later;
    } else if (window->component == STOCK_RDMA) {
        const unsigned *buffer = host_osc_parameter("rdma", "buffer_size", NULL);
        const unsigned long *atomics = host_osc_parameter("rdma", "network_max_amo", NULL);
        window->fragment = buffer ? *buffer / 8 : 0;
        window->most_atomics = atomics ? *atomics : 0;
    } else if (window->component == STOCK_PT2PT) {
        const unsigned *buffer = host_osc_parameter("pt2pt", "buffer_size", NULL);
        window->fragment = buffer ? *buffer : 0;
    }
}

void mend_operations(struct window *window, ompi_osc_base_module_t *table)
{
    if (window->component == STOCK_OTHER)
        return;
    window->perform = repair_sizes;
    window->has_shortcut = !window->by_region && !window->single_intrinsic;
    window->in_shared_memory =
        window->component == STOCK_SM || (window->component == STOCK_RDMA && window->on_one_node &&
                                          window->win->w_flavor == MPI_WIN_FLAVOR_ALLOCATE);
    learn_thresholds(window);
    mend_requests(window);
    operation_take_over(table);
}
