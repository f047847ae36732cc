/* For an MPI_Get_accumulate with MPI_REPLACE, 4.1's osc/ucx posts a get and at once a put, which
 * can overtake it. We flush between the two, as 5.0 does. UCX still moves all the data, so it may
 * be on a GPU and of any size. */
#include "common/host/osc_host.h"
#include "common/host/osc_imports.h"
#include "common/host/osc_ops.h"
#include "osc_ucxfix/fixes.h"

/* As in ucp_compat.h. A status is 0 for success. */
static int8_t (*ucp_flush)(void *endpoint);
static int8_t (*ucp_put)(void *endpoint, const void *data, size_t size, uint64_t address,
                         void *key);

static bool is_redirected;
static _Thread_local bool next_put_follows_fetch;

static int8_t put_after_fetch(void *endpoint, const void *data, size_t size, uint64_t address,
                              void *key)
{
    if (next_put_follows_fetch) {
        next_put_follows_fetch = false;
        int8_t status = ucp_flush(endpoint);
        if (status != 0)
            return status;
    }
    return ucp_put(endpoint, data, size, address, key);
}

/* Not before the first such call, because every put then passes through us. */
static bool redirect(void)
{
    if (__atomic_load_n(&is_redirected, __ATOMIC_ACQUIRE))
        return true;
    const void *ucx = code_of_stock("ucx");
    ucp_flush = host_function_beside(ucx, "ucp_ep_flush");
    if (!ucp_flush || !host_redirect_import(ucx, "ucp_put_nbi", put_after_fetch, (void **)&ucp_put))
        return false;
    __atomic_store_n(&is_redirected, true, __ATOMIC_RELEASE);
    return true;
}

int pass_fetch_first(struct window *window, const struct operation *operation)
{
    hotfix_count(FIX_rma_accumulate_layouts);
    struct operation ordered = *operation;
    next_put_follows_fetch = redirect();
    if (!next_put_follows_fetch)
        ordered.op = op_disguised(ordered.op);
    int status = repair_atomics(window, &ordered);
    next_put_follows_fetch = false;
    return status;
}
