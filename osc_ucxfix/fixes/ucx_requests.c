/* SPDX-License-Identifier: BSD-3-Clause */
/* osc/ucx's request-based operations: ompi_osc_ucx_rput, ompi_osc_ucx_rget and their accumulates.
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
 * lock already, so there we simply flush.
 *
 * Upstream: ompi#14192 is the crash, fixed on main by commit 242336aa93. */
#include "common/host/imports.h"
#include "common/host/patch.h"
#include "osc_ucxfix/lib/descriptor.h"
#include "osc_ucxfix/lib/passing.h"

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

/* Whether the overflow ends the job depends on how UCX was built. */
static bool refuses_flush(void)
{
    NOTE_CALL(FIX_ucx_requests, HOTFIX_EXPOSED, "MPI_Rput or MPI_Rget",
              "osc/ucx, more than %d pending requests", MOST_WORKER_FLUSHES);
    return note_repair(NULL, FIX_ucx_requests);
}

static int flush_within_limit(void *memory, int rank, stock_callback *done, void *request,
                              void *endpoint)
{
    int status = OMPI_ERR_NOT_SUPPORTED;
    __atomic_store_n(&complete_request, done, __ATOMIC_RELAXED);
    if (__atomic_add_fetch(&worker_flushes, 1, __ATOMIC_RELAXED) <= MOST_WORKER_FLUSHES ||
        !refuses_flush())
        status = stock_flush(memory, rank, worker_flushed, request, endpoint);
    else
        next_atomic_ends_transfer = true;
    if (status != OMPI_SUCCESS)
        __atomic_add_fetch(&worker_flushes, -1, __ATOMIC_RELAXED);
    return status;
}

/* Each does nothing until the one after it is in place. */
static const struct import {
    const char *symbol;
    void *stock, *ours;
} imports[] = {{"ucp_atomic_fetch_nb", &ucp_atomic, atomic_or_flush},
               {"opal_common_ucx_wpmem_fence", &stock_fence, fence_unless_flushing},
               {"opal_common_ucx_wpmem_flush_ep_nb", &stock_flush, flush_within_limit}};

enum {
    IMPORT_COUNT = UCX_REQUESTS_ARE_FLUSHES ? 3 : 1
};

static const char *arm(void)
{
    if (!stock_loaded(STOCK_UCX))
        return NULL;
    const void *ucx = code_of_stock(STOCK_UCX);
    bool found = (ucp_flush = hotfix_function_beside(ucx, "ucp_ep_flush_nb")) != NULL;
    for (int i = 0; i < IMPORT_COUNT; i++)
        found = found && hotfix_import_slot(ucx, imports[i].symbol);
    return found ? NULL : "osc/ucx does not import UCX";
}

static void disarm(void)
{
    hotfix_undo(&patches);
}

/* A job without such windows keeps its imports. */
static int create(struct window *window, struct creation *new)
{
    for (const struct import *import = imports; import < imports + IMPORT_COUNT; import++)
        if (!hotfix_redirect_import(&patches, code_of_stock(STOCK_UCX), import->symbol,
                                    import->stock, import->ours)) {
            hotfix_stand_down(FIX_ucx_requests, "osc/ucx's imports cannot be changed");
            hotfix_remove(&window->repairs, FIX_ucx_requests);
            break;
        }
    return create_rest(window, new);
}

static bool requests_are_atomics(const struct window *window)
{
    (void)window;
    return !UCX_REQUESTS_ARE_FLUSHES;
}

/* A request that is complete at once had no data under way. */
static int watch_transfer(struct window *window, const struct operation *transfer)
{
    next_atomic_ends_transfer = window_repairs(window, FIX_ucx_requests);
    int status = pass_on(window, transfer);
    next_atomic_ends_transfer = false;
    if (status == MPI_SUCCESS && !REQUEST_COMPLETE(*transfer->request)) {
        note_operation(window, FIX_ucx_requests, HOTFIX_EXPOSED, transfer);
        note_repair(window, FIX_ucx_requests);
    }
    return status;
}

static const struct osc_rule overtaken_transfer = {
    .phase = PHASE_REQUESTS,
    .applies = requests_are_atomics,
    .calls = CALL_WITH_REQUEST(PUT) | CALL_WITH_REQUEST(GET),
    .ops = EVERY_OP,
    .traits = ALWAYS,
    .watch = watch_transfer,
};

static bool leaves_accumulates_pending(const struct window *window)
{
    (void)window;
    return !UCX_FLUSHES_ACCUMULATES;
}

static enum hotfix_finding detect_pending(const struct window *window,
                                          const struct operation *accumulate)
{
    (void)window;
    return buffer_bytes(&accumulate->target) > 0 ? HOTFIX_EXPOSED : HOTFIX_SOUND;
}

static const struct osc_rule pending_accumulate = {
    .phase = PHASE_REQUESTS,
    .applies = leaves_accumulates_pending,
    .calls = CALL_WITH_REQUEST(ACCUMULATE) | CALL_WITH_REQUEST(GET_ACCUMULATE),
    .ops = OP(REPLACE) | NO_OP,
    .traits = ALWAYS,
    .detect = detect_pending,
    .repair = pass_and_flush,
};

const struct osc_fix ucx_requests_fix = {
    .base = {.id = FIX_ucx_requests, .arm = arm, .disarm = disarm, .reads = READS_REQUESTS},
    .components = ON(UCX),
    .create = create,
    .rules = RULES(&overtaken_transfer, &pending_accumulate),
};
