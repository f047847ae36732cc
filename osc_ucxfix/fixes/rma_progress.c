/* SPDX-License-Identifier: BSD-3-Clause */
/* A peer may hold a lock, or keep an epoch open, until a message to this process has been received.
 * But ompi_osc_ucx_wait, ompi_osc_ucx_lock and their like poll UCX alone, and a program may poll
 * with calls that poll nothing: ompi_osc_sm_test, or any component's lock, flush and request-based
 * fetch.
 *
 * osc/ucx's loops have no hook, and the words that they wait on are private. So we redirect the one
 * function that they call, and add Open MPI's progress while a thread is in one of them.
 *
 * Upstream: no report found. */
#include "common/host/imports.h"
#include "common/host/patch.h"
#include "common/lib/clock.h"
#include "osc_ucxfix/lib/descriptor.h"

#include <stdatomic.h>

enum {
    SPINS_PER_PROGRESS = 64,
    CALLS_PER_PROGRESS = 512,
    LONG_WAIT_MS = 500
};

static struct hotfix_patches patches;
static int (*stock_poll)(void *worker);
static ompi_osc_base_module_t inner; /* the entries of the engine, which all windows share */

/* Of threads that wait at the same time, the findings describe the last to begin. */
static int waiting_threads;
static const char *_Atomic waiting_call;
static _Atomic uint64_t waiting_since; /* 0 until an observer has looked at the clock */

static mca_btl_base_module_recv_cb_fn_t ob1_on_rndv, ob1_on_rget;
static bool sender_was_waiting;

static void on_rndv(FRAGMENT_PARAMETERS)
{
    sender_was_waiting = true;
    ob1_on_rndv(FRAGMENT_ARGUMENTS);
}

static void on_rget(FRAGMENT_PARAMETERS)
{
    sender_was_waiting = true;
    ob1_on_rget(FRAGMENT_ARGUMENTS);
}

/* Makes progress, and says whether that let in a message whose sender waits for an answer. Only
 * pml/ob1 shows this, and with other threads about we could not borrow its handlers. */
static bool progress_answers_sender(void)
{
    mca_btl_base_module_recv_cb_fn_t *rndv =
        &mca_btl_base_active_message_trigger[OB1_TAG_RNDV].cbfunc;
    mca_btl_base_module_recv_cb_fn_t *rget =
        &mca_btl_base_active_message_trigger[OB1_TAG_RGET].cbfunc;
    if (opal_using_threads() || !*rndv || !*rget || *rndv == on_rndv) {
        opal_progress();
        return false;
    }
    ob1_on_rndv = *rndv;
    ob1_on_rget = *rget;
    sender_was_waiting = false;
    HOTFIX_WRITE(*rndv, on_rndv);
    HOTFIX_WRITE(*rget, on_rget);
    opal_progress();
    if (*rndv == on_rndv)
        HOTFIX_WRITE(*rndv, ob1_on_rndv);
    if (*rget == on_rget)
        HOTFIX_WRITE(*rget, ob1_on_rget);
    return sender_was_waiting;
}

static __attribute__((noinline)) void make_progress(const char *call)
{
    if (hotfix_is_on(FIX_rma_progress) && progress_answers_sender()) {
        NOTE_CALL(FIX_rma_progress, HOTFIX_EXPOSED, call, "a peer's send was waiting");
        note_repair(NULL, FIX_rma_progress);
    }
}

/* An observer may not let messages in, so it cannot tell a hang from a slow peer. */
static void keep_waiting(const char *call)
{
    if (hotfix_is_on(FIX_rma_progress)) {
        make_progress(call);
        return;
    }
    uint64_t now = nanoseconds_now(), since = waiting_since;
    if (since == 0) {
        waiting_since = now;
    } else if (now > since && now - since > LONG_WAIT_MS * MILLISECOND) {
        waiting_since = UINT64_MAX;
        NOTE_CALL(FIX_rma_progress, HOTFIX_EXPOSED, call, "waiting for over %d ms", LONG_WAIT_MS);
    }
}

static int poll_everything(void *worker)
{
    static _Thread_local unsigned spins;
    static _Thread_local bool inside;
    if (__atomic_load_n(&waiting_threads, __ATOMIC_RELAXED) && !inside &&
        ++spins % SPINS_PER_PROGRESS == 0) {
        inside = true;
        keep_waiting(waiting_call);
        inside = false;
    }
    return stock_poll(worker);
}

/* Threads may lose a count, which only delays the progress. */
INLINED const ompi_osc_base_module_t *polled(ompi_win_t *win, const char *call)
{
    struct window *window = window_of(win);
    unsigned polls = __atomic_load_n(&window->polls, __ATOMIC_RELAXED) + 1;
    __atomic_store_n(&window->polls, polls, __ATOMIC_RELAXED);
    if (polls % CALLS_PER_PROGRESS == 0)
        make_progress(call);
    return &window->stock;
}

static void count_waiting(int change)
{
    if (opal_using_threads())
        __atomic_add_fetch(&waiting_threads, change, __ATOMIC_RELAXED);
    else
        waiting_threads += change;
}

static const ompi_osc_base_module_t *begin_waiting(ompi_win_t *win, const char *call)
{
    atomic_store_explicit(&waiting_call, call, memory_order_relaxed);
    atomic_store_explicit(&waiting_since, 0, memory_order_relaxed);
    count_waiting(1);
    return polled(win, call);
}

static int end_waiting(int status)
{
    count_waiting(-1);
    return status;
}

static int wait_for_lock(int type, int rank, int assertions, ompi_win_t *win)
{
    return end_waiting(begin_waiting(win, "MPI_Win_lock")->osc_lock(type, rank, assertions, win));
}

static int wait_for_all_locks(int assertions, ompi_win_t *win)
{
    return end_waiting(begin_waiting(win, "MPI_Win_lock_all")->osc_lock_all(assertions, win));
}

static int start(ompi_group_t *group, int assertions, ompi_win_t *win)
{
    return end_waiting(begin_waiting(win, "MPI_Win_start")->osc_start(group, assertions, win));
}

static int post(ompi_group_t *group, int assertions, ompi_win_t *win)
{
    return end_waiting(begin_waiting(win, "MPI_Win_post")->osc_post(group, assertions, win));
}

static int wait_for_origins(ompi_win_t *win)
{
    return end_waiting(begin_waiting(win, "MPI_Win_wait")->osc_wait(win));
}

/* Most of its wait is a barrier, which makes progress, so only a repair looks at it. */
static int free_window(ompi_win_t *win)
{
    begin_waiting(win, "MPI_Win_free");
    return end_waiting(inner.osc_free(win));
}

static int test_for_origins(ompi_win_t *win, int *ended)
{
    int status = window_of(win)->stock.osc_test(win, ended);
    if (status == MPI_SUCCESS && !*ended)
        keep_waiting("MPI_Win_test");
    else
        atomic_store_explicit(&waiting_since, 0, memory_order_relaxed);
    return status;
}

static int lock(int type, int rank, int assertions, ompi_win_t *win)
{
    return polled(win, "MPI_Win_lock")->osc_lock(type, rank, assertions, win);
}

static int lock_all(int assertions, ompi_win_t *win)
{
    return polled(win, "MPI_Win_lock_all")->osc_lock_all(assertions, win);
}

static int synchronize(ompi_win_t *win)
{
    return polled(win, "MPI_Win_sync")->osc_sync(win);
}

static int flush(int rank, ompi_win_t *win)
{
    return polled(win, "MPI_Win_flush")->osc_flush(rank, win);
}

static int flush_local(int rank, ompi_win_t *win)
{
    return polled(win, "MPI_Win_flush_local")->osc_flush_local(rank, win);
}

static int flush_all(ompi_win_t *win)
{
    return polled(win, "MPI_Win_flush_all")->osc_flush_all(win);
}

static int flush_local_all(ompi_win_t *win)
{
    return polled(win, "MPI_Win_flush_local_all")->osc_flush_local_all(win);
}

/* A wait for a request that is complete already polls nothing either. */
static int rget(void *result, hotfix_count_t count, ompi_datatype_t *type, int rank, ptrdiff_t at,
                hotfix_count_t target_count, ompi_datatype_t *target_type, ompi_win_t *win,
                ompi_request_t **request)
{
    polled(win, "MPI_Rget");
    return inner.osc_rget(result, count, type, rank, at, target_count, target_type, win, request);
}

static int rget_accumulate(const void *origin, hotfix_count_t count, ompi_datatype_t *type,
                           void *result, hotfix_count_t result_count, ompi_datatype_t *result_type,
                           int rank, ptrdiff_t at, hotfix_count_t target_count,
                           ompi_datatype_t *target_type, ompi_op_t *op, ompi_win_t *win,
                           ompi_request_t **request)
{
    polled(win, "MPI_Rget_accumulate");
    return inner.osc_rget_accumulate(origin, count, type, result, result_count, result_type, rank,
                                     at, target_count, target_type, op, win, request);
}

static void add_progress_to_polls(ompi_osc_base_module_t *table)
{
    inner.osc_rget = table->osc_rget;
    inner.osc_rget_accumulate = table->osc_rget_accumulate;
    HOTFIX_WRITE(table->osc_rget, rget);
    HOTFIX_WRITE(table->osc_rget_accumulate, rget_accumulate);
    HOTFIX_WRITE(table->osc_lock, lock);
    HOTFIX_WRITE(table->osc_lock_all, lock_all);
    HOTFIX_WRITE(table->osc_sync, synchronize);
    HOTFIX_WRITE(table->osc_flush, flush);
    HOTFIX_WRITE(table->osc_flush_local, flush_local);
    HOTFIX_WRITE(table->osc_flush_all, flush_all);
    HOTFIX_WRITE(table->osc_flush_local_all, flush_local_all);
}

/* A job without windows of osc/ucx keeps its import. */
static void follow_waits_of_ucx(ompi_osc_base_module_t *table)
{
    if (!hotfix_redirect_import(&patches, code_of_stock(STOCK_UCX), UCX_POLL_FUNCTION, &stock_poll,
                                poll_everything)) {
        hotfix_stand_down(FIX_rma_progress, "osc/ucx's imports cannot be changed");
        return;
    }
    HOTFIX_WRITE(table->osc_lock, wait_for_lock);
    HOTFIX_WRITE(table->osc_lock_all, wait_for_all_locks);
    HOTFIX_WRITE(table->osc_start, start);
    HOTFIX_WRITE(table->osc_post, post);
    HOTFIX_WRITE(table->osc_wait, wait_for_origins);
    inner.osc_free = table->osc_free;
    if (hotfix_is_on(FIX_rma_progress))
        HOTFIX_WRITE(table->osc_free, free_window);
}

static int create(struct window *window, struct creation *new)
{
    int status = create_rest(window, new);
    if (status != OMPI_SUCCESS)
        return status;
    ompi_osc_base_module_t *table = new->win->w_osc_module;
    if (window_repairs(window, FIX_rma_progress))
        add_progress_to_polls(table);
    if (window->component == STOCK_SM)
        HOTFIX_WRITE(table->osc_test, test_for_origins);
    if (window->component == STOCK_UCX)
        follow_waits_of_ucx(table);
    return OMPI_SUCCESS;
}

static const char *arm(void)
{
    return !stock_loaded(STOCK_UCX) ||
                   hotfix_import_slot(code_of_stock(STOCK_UCX), UCX_POLL_FUNCTION)
               ? NULL
               : "osc/ucx does not import " UCX_POLL_FUNCTION;
}

static void disarm(void)
{
    hotfix_undo(&patches);
}

const struct osc_fix rma_progress_fix = {
    .base = {.id = FIX_rma_progress, .arm = arm, .disarm = disarm},
    .components = ON_ANY_KNOWN,
    .create = create,
};
