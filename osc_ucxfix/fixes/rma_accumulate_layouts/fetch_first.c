/* SPDX-License-Identifier: BSD-3-Clause */
/* For an MPI_Get_accumulate with MPI_REPLACE, 4.1's osc/ucx posts a get and at once a put, which
 * can overtake it. If the get is still under way, we flush between the two, as 5.0 does. UCX still
 * moves all the data, so it may be on a GPU and of any size. */
#include "common/host/imports.h"
#include "common/host/patch.h"
#include "osc_ucxfix/fixes/rma_accumulate_layouts/rules.h"
#include "osc_ucxfix/lib/substitute_ops.h"

static struct hotfix_patches patches;

/* As in ucp_compat.h. The status is 0 for an operation that is complete. */
typedef int8_t transfer(void *endpoint, void *data, size_t size, uint64_t address, void *key);
static transfer *ucp_get, *ucp_put;
static int8_t (*ucp_flush)(void *endpoint);

static bool is_redirected;
static _Thread_local struct {
    const struct window *window;
    const struct operation *operation; /* NULL outside such a call, and once it is dealt with */
    bool is_fetching;
} watched;

static int8_t watched_get(void *endpoint, void *data, size_t size, uint64_t address, void *key)
{
    int8_t status = ucp_get(endpoint, data, size, address, key);
    if (status != 0 && watched.operation)
        watched.is_fetching = true;
    return status;
}

static bool is_to_wait(const struct window *window, const struct operation *operation)
{
    note_operation(window, FIX_rma_accumulate_layouts, HOTFIX_EXPOSED, operation);
    return note_repair(window, FIX_rma_accumulate_layouts);
}

static int8_t put_after_fetch(void *endpoint, void *data, size_t size, uint64_t address, void *key)
{
    if (watched.is_fetching) {
        const struct operation *operation = watched.operation;
        watched.operation = NULL;
        watched.is_fetching = false;
        int8_t status = 0;
        if (is_to_wait(watched.window, operation))
            status = ucp_flush(endpoint);
        if (status != 0)
            return status;
    }
    return ucp_put(endpoint, data, size, address, key);
}

/* Not before the first such call, because every put and get then passes through us. */
static bool redirect(void)
{
    if (__atomic_load_n(&is_redirected, __ATOMIC_ACQUIRE))
        return true;
    const void *ucx = code_of_stock(STOCK_UCX);
    ucp_flush = hotfix_function_beside(ucx, "ucp_ep_flush");
    bool done = ucp_flush &&
                hotfix_redirect_import(&patches, ucx, "ucp_get_nbi", &ucp_get, watched_get) &&
                hotfix_redirect_import(&patches, ucx, "ucp_put_nbi", &ucp_put, put_after_fetch);
    __atomic_store_n(&is_redirected, done, __ATOMIC_RELEASE);
    return done;
}

void forget_fetch_imports(void)
{
    hotfix_undo(&patches);
    is_redirected = false;
}

/* Without the imports, a substitute operation makes stock fetch, wait and put back. */
static int watch(struct window *window, const struct operation *operation)
{
    struct operation passed = *operation;
    if (redirect()) {
        watched.window = window;
        watched.operation = operation;
    } else if (is_to_wait(window, operation)) {
        passed.op = op_substitute(passed.op);
    }
    int status = pass_on(window, &passed);
    watched.operation = NULL;
    watched.is_fetching = false;
    return status;
}

static bool lets_put_overtake(const struct window *window)
{
    return !UCX_FLUSHES_ACCUMULATES && is_on_ucx(window);
}

const struct osc_rule fetch_before_replacement = {
    .phase = PHASE_FETCH,
    .applies = lets_put_overtake,
    .calls = BOTH_CALLS(GET_ACCUMULATE),
    .ops = OP(REPLACE),
    .traits = ALWAYS,
    .watch = watch,
};
