/* osc/ucx's request-based operations.
 * - In 4.1 the request of a put or a get is that of an atomic posted behind it. Over verbs the
 *   atomic can finish first, so MPI_Wait returns before the data has moved.
 * - In 5.0 it is that of a flush of the whole worker, which holds a reference to an endpoint. UCX
 *   counts those in eight bits, and crashes when they overflow.
 * - In 4.1 an accumulate's request is complete at once, even while a fetch or a replacement still
 *   uses the buffers.
 *
 * Posting a put or a get must not wait for the target. So in place of the atomic we start a flush
 * of its endpoint, which holds no such reference. 5.0 posts that atomic too if its flush is
 * refused, and we refuse it long before the overflow. An accumulate has waited for the target's
 * lock already, so there we simply flush. */
#include "common/host/imports.h"
#include "common/host/osc_host.h"
#include "common/host/patch.h"
#include "osc_ucxfix/fixes.h"

static struct hotfix_patches patches;

enum {
    MOST_WORKER_FLUSHES = 128
};

/* As in ucp_compat.h, and in common_ucx_wpool.h of Open MPI 5.0. */
typedef void ucp_callback(void *request, int8_t status);
typedef void stock_callback(void *request);
static void *(*ucp_flush)(void *endpoint, unsigned flags, ucp_callback *done);
static void *(*ucp_atomic)(void *endpoint, int opcode, uint64_t value, void *result, size_t size,
                           uint64_t address, void *key, ucp_callback *done);
static int (*stock_flush)(void *memory, int rank, stock_callback *done, void *request,
                          void *endpoint);
static int (*stock_fence)(void *memory);

static _Thread_local bool next_atomic_ends_transfer;

static void *atomic_or_flush(void *endpoint, int opcode, uint64_t value, void *result, size_t size,
                             uint64_t address, void *key, ucp_callback *done)
{
    if (!next_atomic_ends_transfer)
        return ucp_atomic(endpoint, opcode, value, result, size, address, key, done);
    next_atomic_ends_transfer = false;
    hotfix_count(FIX_ucx_requests);
    return ucp_flush(endpoint, 0, done);
}

/* The flush needs no fence, and a fence may wait for the target. */
static int fence_unless_flushing(void *memory)
{
    return next_atomic_ends_transfer ? OMPI_SUCCESS : stock_fence(memory);
}

/* Of the process, because windows share their endpoints. Stock has only one such callback. */
static int worker_flushes;
static stock_callback *complete_request;

static void worker_flushed(void *request)
{
    __atomic_add_fetch(&worker_flushes, -1, __ATOMIC_RELAXED);
    __atomic_load_n(&complete_request, __ATOMIC_RELAXED)(request);
}

static int flush_within_limit(void *memory, int rank, stock_callback *done, void *request,
                              void *endpoint)
{
    int status = OMPI_ERR_NOT_SUPPORTED;
    __atomic_store_n(&complete_request, done, __ATOMIC_RELAXED);
    if (__atomic_add_fetch(&worker_flushes, 1, __ATOMIC_RELAXED) <= MOST_WORKER_FLUSHES)
        status = stock_flush(memory, rank, worker_flushed, request, endpoint);
    else
        next_atomic_ends_transfer = true;
    if (status != OMPI_SUCCESS)
        __atomic_add_fetch(&worker_flushes, -1, __ATOMIC_RELAXED);
    return status;
}

/* Each does nothing until the one after it is in place. */
static bool redirect(const void *ucx)
{
    ucp_flush = hotfix_function_beside(ucx, "ucp_ep_flush_nb");
    if (!ucp_flush ||
        !hotfix_redirect_import(&patches, ucx, "ucp_atomic_fetch_nb", &ucp_atomic, atomic_or_flush))
        return false;
    return HOST_IS_4_1 ||
           (hotfix_redirect_import(&patches, ucx, "opal_common_ucx_wpmem_fence", &stock_fence,
                                   fence_unless_flushing) &&
            hotfix_redirect_import(&patches, ucx, "opal_common_ucx_wpmem_flush_ep_nb", &stock_flush,
                                   flush_within_limit));
}

void mend_requests(struct window *window)
{
    if (window->component == STOCK_UCX && window_has(window, FIX_ucx_requests) &&
        !redirect(code_of_stock("ucx"))) {
        hotfix_stand_down(FIX_ucx_requests, "osc/ucx does not import UCX");
        hotfix_remove(&window->fixes, FIX_ucx_requests);
    }
}

static int call_stock(struct window *window, const struct operation *operation)
{
    return operation_call(&window->stock, operation, window->win);
}

int repair_requests(struct window *window, const struct operation *operation)
{
    if (!HOST_IS_4_1 || !operation->request || window->component != STOCK_UCX ||
        !window_has(window, FIX_ucx_requests))
        return call_stock(window, operation);
    if (operation->op == MPI_NO_OP || operation->op == MPI_REPLACE) {
        hotfix_count(FIX_ucx_requests);
        return pass_and_flush(window, *operation, call_stock);
    }
    next_atomic_ends_transfer = is_transfer(operation);
    int status = call_stock(window, operation);
    next_atomic_ends_transfer = false;
    return status;
}
