/* Locks and flushes. A lock word counts its shared holders, and an exclusive one as EXCLUSIVE. */
#include "osc_ucxfix/lib/own_window/own.h"

#define EXCLUSIVE (UINT64_C(1) << 32)

static int on_lock_word(const struct own_window *own, int rank, enum fabric_atomic action,
                        uint64_t operand, uint64_t *value)
{
    return own_control_atomic(own, rank, offsetof(struct control, epoch_lock), action, operand,
                              value);
}

static int acquire_exclusive(struct own_window *own, int rank)
{
    for (;;) {
        uint64_t value = EXCLUSIVE;
        int status = on_lock_word(own, rank, FABRIC_COMPARE_AND_SWAP, 0, &value);
        if (status != MPI_SUCCESS || value == 0)
            return status;
        opal_progress();
    }
}

/* A reader stays counted while it waits, so it goes next when the writer leaves. */
static int acquire_shared(struct own_window *own, int rank)
{
    uint64_t value;
    int status = on_lock_word(own, rank, FABRIC_ADD, 1, &value);
    while (status == MPI_SUCCESS && value >= EXCLUSIVE) {
        opal_progress();
        status = on_lock_word(own, rank, FABRIC_ADD, 0, &value);
    }
    return status;
}

static int acquire(struct own_window *own, int rank, unsigned access)
{
    int status = MPI_SUCCESS;
    if (!(access & ACCESS_UNCHECKED))
        status = access & ACCESS_SHARED ? acquire_shared(own, rank) : acquire_exclusive(own, rank);
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    return status;
}

static int release(struct own_window *own, int rank, unsigned access)
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    if (access & ACCESS_UNCHECKED)
        return MPI_SUCCESS;
    return on_lock_word(own, rank, FABRIC_ADD, access & ACCESS_SHARED ? (uint64_t)-1 : -EXCLUSIVE,
                        NULL);
}

static unsigned access_for(int type, int assertions)
{
    return (type == MPI_LOCK_EXCLUSIVE ? ACCESS_EXCLUSIVE : ACCESS_SHARED) |
           (assertions & MPI_MODE_NOCHECK ? ACCESS_UNCHECKED : 0);
}

static bool open_epoch(struct own_window *own, int rank, unsigned access)
{
    mutex_enter(&own->mutex);
    bool allowed = !own->locked_all && !own->started && !own->access[rank];
    if (allowed) {
        own->access[rank] = (uint8_t)access;
        own->locks++;
        own->fenced = false;
    }
    mutex_leave(&own->mutex);
    return allowed;
}

/* Returns the access that it had. */
static unsigned close_epoch(struct own_window *own, int rank)
{
    mutex_enter(&own->mutex);
    unsigned access = own->access[rank];
    own->access[rank] = 0;
    own->locks--;
    mutex_leave(&own->mutex);
    return access;
}

static int lock(int type, int rank, int assertions, ompi_win_t *win)
{
    struct own_window *own = own_of(win);
    unsigned access = access_for(type, assertions);
    if (rank == MPI_PROC_NULL)
        return MPI_SUCCESS;
    if (!open_epoch(own, rank, access))
        return MPI_ERR_RMA_SYNC;
    int status = acquire(own, rank, access);
    if (status != MPI_SUCCESS)
        close_epoch(own, rank);
    return status;
}

static int end_flush(struct own_window *own, int status)
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    own_keep_moving(own);
    return status;
}

static int flush(int rank, ompi_win_t *win)
{
    struct own_window *own = own_of(win);
    if (rank == MPI_PROC_NULL)
        return MPI_SUCCESS;
    if (rank < 0 || rank >= own->ranks)
        return MPI_ERR_RANK;
    mutex_enter(&own->mutex);
    bool in_epoch = own->locked_all || own->locks;
    struct peer *peer = own->peers[rank];
    mutex_leave(&own->mutex);
    if (!in_epoch)
        return MPI_ERR_RMA_SYNC;
    return end_flush(own, peer ? own_flush_peer(peer) : MPI_SUCCESS);
}

static int flush_all(ompi_win_t *win)
{
    struct own_window *own = own_of(win);
    mutex_enter(&own->mutex);
    bool in_epoch = own->locked_all || own->locks;
    mutex_leave(&own->mutex);
    return in_epoch ? end_flush(own, own_flush_peers(own)) : MPI_ERR_RMA_SYNC;
}

static int unlock(int rank, ompi_win_t *win)
{
    struct own_window *own = own_of(win);
    int status = flush(rank, win);
    if (status != MPI_SUCCESS || rank == MPI_PROC_NULL)
        return status;
    return own->access[rank] ? release(own, rank, close_epoch(own, rank)) : MPI_ERR_RMA_SYNC;
}

static int release_below(struct own_window *own, int end, unsigned access)
{
    int status = MPI_SUCCESS;
    for (int rank = 0; rank < end && !(access & ACCESS_UNCHECKED); rank++) {
        int released = release(own, rank, access);
        status = status == MPI_SUCCESS ? released : status;
    }
    return status;
}

/* In rank order, as stock does. Any other order, or a lock that is left until its first use, can
 * deadlock against a rank that takes several exclusive locks in rank order. */
static int lock_all(int assertions, ompi_win_t *win)
{
    struct own_window *own = own_of(win);
    unsigned access = access_for(MPI_LOCK_SHARED, assertions);
    if (own->locked_all || own->locks || own->started)
        return MPI_ERR_RMA_SYNC;
    for (int rank = 0; rank < own->ranks && !(access & ACCESS_UNCHECKED); rank++) {
        int status = acquire_shared(own, rank);
        if (status != MPI_SUCCESS) {
            release_below(own, rank, access);
            return status;
        }
    }
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    own->locked_all = (uint8_t)access;
    own->fenced = false;
    return MPI_SUCCESS;
}

static int unlock_all(ompi_win_t *win)
{
    struct own_window *own = own_of(win);
    unsigned access = own->locked_all;
    int status = access ? flush_all(win) : MPI_ERR_RMA_SYNC;
    if (status != MPI_SUCCESS)
        return status;
    own->locked_all = 0;
    return release_below(own, own->ranks, access);
}

static int synchronize(ompi_win_t *win)
{
    own_keep_moving(own_of(win));
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    return MPI_SUCCESS;
}

void own_offer_passive_target(ompi_osc_base_module_t *module)
{
    module->osc_lock = lock;
    module->osc_unlock = unlock;
    module->osc_lock_all = lock_all;
    module->osc_unlock_all = unlock_all;
    module->osc_sync = synchronize;
    module->osc_flush = module->osc_flush_local = flush;
    module->osc_flush_all = module->osc_flush_local_all = flush_all;
}
