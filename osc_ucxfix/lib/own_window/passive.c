/* SPDX-License-Identifier: BSD-3-Clause */
/* Locks and flushes. A lock word counts its shared holders, and an exclusive one as EXCLUSIVE. */
#include "osc_ucxfix/lib/own_window/own.h"

#define EXCLUSIVE (UINT64_C(1) << 32)
#define EPOCH_LOCK offsetof(struct control, epoch_lock)

/* UCP does even this process's own atomics: a network adapter's are not atomic against a CPU's. */
static int on_lock_word(const struct own_window *own, int rank, size_t lock, bool adds,
                        uint64_t operand, uint64_t *value)
{
    const struct member *member = &own->members[rank];
    struct remote word = {.link = member->link, .address = member->control + lock};
    if (word.link) {
        int status = link_locate(&word);
        return status == MPI_SUCCESS ? link_atomic(&word, adds, operand, value) : status;
    }
    uint64_t *local = (uint64_t *)word.address;
    uint64_t old = adds ? __sync_fetch_and_add(local, operand)
                        : __sync_val_compare_and_swap(local, operand, *value);
    if (value)
        *value = old;
    return MPI_SUCCESS;
}

/* A writer waits to find the word 0. A reader adds itself once and stays counted while it waits, so
 * it goes next when the writer leaves. */
int own_acquire(const struct own_window *own, int rank, size_t lock, unsigned access)
{
    bool shared = access & ACCESS_SHARED;
    for (bool first = true; !(access & ACCESS_UNCHECKED); first = false) {
        uint64_t value = EXCLUSIVE;
        int status = on_lock_word(own, rank, lock, shared, shared && first, &value);
        if (status != MPI_SUCCESS)
            return status;
        if (shared ? value < EXCLUSIVE : value == 0)
            break;
        opal_progress();
    }
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    return MPI_SUCCESS;
}

int own_release(const struct own_window *own, int rank, size_t lock, unsigned access)
{
    __atomic_thread_fence(__ATOMIC_RELEASE);
    if (access & ACCESS_UNCHECKED)
        return MPI_SUCCESS;
    return on_lock_word(own, rank, lock, true, access & ACCESS_SHARED ? (uint64_t)-1 : -EXCLUSIVE,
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
    bool allowed = !own->locked_all && !own->started && !own->members[rank].access;
    if (allowed) {
        own->members[rank].access = access;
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
    unsigned access = own->members[rank].access;
    own->members[rank].access = 0;
    HOTFIX_ASSERT(own->locks > 0);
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
    int status = own_acquire(own, rank, EPOCH_LOCK, access);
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
    struct peer *peer = own->members[rank].peer;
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
    return own->members[rank].access ? own_release(own, rank, EPOCH_LOCK, close_epoch(own, rank))
                                     : MPI_ERR_RMA_SYNC;
}

static int release_below(struct own_window *own, int end, unsigned access)
{
    int status = MPI_SUCCESS;
    for (int rank = 0; rank < end && !(access & ACCESS_UNCHECKED); rank++)
        status = first_error(status, own_release(own, rank, EPOCH_LOCK, access));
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
        int status = own_acquire(own, rank, EPOCH_LOCK, access);
        if (status != MPI_SUCCESS) {
            release_below(own, rank, access);
            return status;
        }
    }
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    own->locked_all = access;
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
    return end_flush(own_of(win), MPI_SUCCESS);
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
