/* A peer may hold a lock, or keep an epoch open, until a message to this process has been received.
 * But osc/ucx waits by polling UCX alone, and a program may poll with calls that poll nothing:
 * osc/sm's MPI_Win_test, or any component's lock, flush and request-based fetch.
 *
 * osc/ucx's loops have no hook, and the words that they wait on are private. So we redirect the one
 * function that they call, and add Open MPI's progress while a thread is in one of them. */
#include "common/host/osc_host.h"
#include "common/host/patch.h"
#include "osc_ucxfix/fixes.h"

static struct hotfix_patches patches;

enum {
    SPINS_PER_PROGRESS = 64,
    CALLS_PER_PROGRESS = 512
};

static int (*stock_poll)(void *worker);
static int waiting_threads;
static bool redirected;
static ompi_osc_base_module_t repaired;

static void make_progress(void)
{
    hotfix_count(FIX_rma_progress);
    opal_progress();
}

static int poll_everything(void *worker)
{
    static _Thread_local unsigned spins;
    static _Thread_local bool inside;
    if (__atomic_load_n(&waiting_threads, __ATOMIC_RELAXED) && !inside &&
        ++spins % SPINS_PER_PROGRESS == 0) {
        inside = true;
        make_progress();
        inside = false;
    }
    return stock_poll(worker);
}

static void redirect_ucx_polling(const ompi_osc_base_component_t *ucx)
{
    if (!__atomic_exchange_n(&redirected, true, __ATOMIC_RELAXED))
        hotfix_redirect_import(&patches, ucx->osc_select,
                               HOST_IS_4_1 ? "ucp_worker_progress"
                                           : "opal_common_ucx_wpool_progress",
                               &stock_poll, poll_everything);
}

void progress_forget_redirection(void)
{
    redirected = false;
}

/* Threads may lose a count, which only delays the progress. */
static const ompi_osc_base_module_t *polled(ompi_win_t *win)
{
    struct window *window = window_of(win);
    unsigned polls = __atomic_load_n(&window->polls, __ATOMIC_RELAXED) + 1;
    __atomic_store_n(&window->polls, polls, __ATOMIC_RELAXED);
    if (polls % CALLS_PER_PROGRESS == 0)
        make_progress();
    return &window->stock;
}

static void count_waiting(int change)
{
    if (opal_using_threads())
        __atomic_add_fetch(&waiting_threads, change, __ATOMIC_RELAXED);
    else
        waiting_threads += change;
}

static const ompi_osc_base_module_t *begin_waiting(ompi_win_t *win)
{
    count_waiting(1);
    return polled(win);
}

static int end_waiting(int status)
{
    count_waiting(-1);
    return status;
}

static int lock(int type, int rank, int assertions, ompi_win_t *win)
{
    return end_waiting(begin_waiting(win)->osc_lock(type, rank, assertions, win));
}

static int lock_all(int assertions, ompi_win_t *win)
{
    return end_waiting(begin_waiting(win)->osc_lock_all(assertions, win));
}

static int start(ompi_group_t *group, int assertions, ompi_win_t *win)
{
    return end_waiting(begin_waiting(win)->osc_start(group, assertions, win));
}

static int post(ompi_group_t *group, int assertions, ompi_win_t *win)
{
    return end_waiting(begin_waiting(win)->osc_post(group, assertions, win));
}

static int wait_for_origins(ompi_win_t *win)
{
    return end_waiting(begin_waiting(win)->osc_wait(win));
}

static int free_window(ompi_win_t *win)
{
    count_waiting(1);
    return end_waiting(selection_free(win));
}

static int test_for_origins(ompi_win_t *win, int *ended)
{
    int status = window_of(win)->stock.osc_test(win, ended);
    if (status == MPI_SUCCESS && !*ended)
        make_progress();
    return status;
}

static int synchronize(ompi_win_t *win)
{
    return polled(win)->osc_sync(win);
}

static int flush(int rank, ompi_win_t *win)
{
    return polled(win)->osc_flush(rank, win);
}

static int flush_local(int rank, ompi_win_t *win)
{
    return polled(win)->osc_flush_local(rank, win);
}

static int flush_all(ompi_win_t *win)
{
    return polled(win)->osc_flush_all(win);
}

static int flush_local_all(ompi_win_t *win)
{
    return polled(win)->osc_flush_local_all(win);
}

/* A wait for a request that is complete already polls nothing either. */
static int rget(void *result, int count, ompi_datatype_t *type, int rank, ptrdiff_t at,
                int target_count, ompi_datatype_t *target_type, ompi_win_t *win,
                ompi_request_t **request)
{
    polled(win);
    return repaired.osc_rget(result, count, type, rank, at, target_count, target_type, win,
                             request);
}

static int rget_accumulate(const void *origin, int count, ompi_datatype_t *type, void *result,
                           int result_count, ompi_datatype_t *result_type, int rank, ptrdiff_t at,
                           int target_count, ompi_datatype_t *target_type, ompi_op_t *op,
                           ompi_win_t *win, ompi_request_t **request)
{
    polled(win);
    return repaired.osc_rget_accumulate(origin, count, type, result, result_count, result_type,
                                        rank, at, target_count, target_type, op, win, request);
}

void mend_progress(struct window *window, ompi_osc_base_module_t *table,
                   const ompi_osc_base_component_t *component)
{
    if (!window_has(window, FIX_rma_progress) || window->component == STOCK_OTHER)
        return;
    operation_take_over(&repaired);
    table->osc_rget = rget;
    table->osc_rget_accumulate = rget_accumulate;
    table->osc_lock = lock;
    table->osc_lock_all = lock_all;
    table->osc_sync = synchronize;
    table->osc_flush = flush;
    table->osc_flush_local = flush_local;
    table->osc_flush_all = flush_all;
    table->osc_flush_local_all = flush_local_all;
    if (window->component == STOCK_SM)
        table->osc_test = test_for_origins;
    if (window->component != STOCK_UCX)
        return;
    redirect_ucx_polling(component);
    table->osc_start = start;
    table->osc_post = post;
    table->osc_wait = wait_for_origins;
    table->osc_free = free_window;
}
