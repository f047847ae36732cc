/* For an MPI_Get_accumulate with MPI_REPLACE, 4.1's osc/ucx posts a get and at once a put, which
 * can overtake it. If the get is still under way, we flush between the two, as 5.0 does. UCX still
 * moves all the data, so it may be on a GPU and of any size. */
#include "common/host/imports.h"
#include "common/host/osc_ops.h"
#include "common/host/patch.h"
#include "osc_ucxfix/fixes.h"

static struct hotfix_patches patches;

/* As in ucp_compat.h. The status is 0 for an operation that is complete. */
typedef int8_t transfer(void *endpoint, void *data, size_t size, uint64_t address, void *key);
static transfer *ucp_get, *ucp_put;
static int8_t (*ucp_flush)(void *endpoint);

static bool is_redirected;
static _Thread_local enum {
    UNWATCHED,
    WATCHED,
    FETCHING
} state;

static int8_t watched_get(void *endpoint, void *data, size_t size, uint64_t address, void *key)
{
    int8_t status = ucp_get(endpoint, data, size, address, key);
    if (status != 0 && state == WATCHED)
        state = FETCHING;
    return status;
}

static int8_t put_after_fetch(void *endpoint, void *data, size_t size, uint64_t address, void *key)
{
    if (state == FETCHING) {
        state = UNWATCHED;
        hotfix_count(FIX_rma_accumulate_layouts);
        int8_t status = ucp_flush(endpoint);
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
    const void *ucx = code_of_stock("ucx");
    ucp_flush = hotfix_function_beside(ucx, "ucp_ep_flush");
    bool done = ucp_flush &&
                hotfix_redirect_import(&patches, ucx, "ucp_get_nbi", &ucp_get, watched_get) &&
                hotfix_redirect_import(&patches, ucx, "ucp_put_nbi", &ucp_put, put_after_fetch);
    __atomic_store_n(&is_redirected, done, __ATOMIC_RELEASE);
    return done;
}

int pass_fetch_first(struct window *window, const struct operation *operation)
{
    if (!redirect()) {
        hotfix_count(FIX_rma_accumulate_layouts);
        struct operation computed = *operation;
        computed.op = op_disguised(computed.op);
        return repair_requests(window, &computed);
    }
    state = WATCHED;
    int status = repair_requests(window, operation);
    state = UNWATCHED;
    return status;
}
