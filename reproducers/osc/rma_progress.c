/* SPDX-License-Identifier: BSD-3-Clause */
/* Once a send and its receive have both started, the send completes, whichever call on a window the
 * receiver is waiting in. Rank 0 sends before it lets rank 1's call end.
 *
 * Arguments: flavors. With "blocking_fence" only a fence is tried, under that hint. */
#include "reproducers/osc/lib/windows.h"

static struct exposed exposed;
static MPI_Group peer;
static MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};

/* Rank 1 goes on to its call. Nothing polls between its MPI_Isend and that call, so only the call
 * can take rank 0's message, and one that never polls hangs for certain. The delay is for calls
 * that poll only as they begin. */
static void send_into_call(void)
{
    if (world_rank == 1) {
        MPI_Irecv(NULL, 0, MPI_INT, 0, 1, MPI_COMM_WORLD, &requests[0]);
        MUST(MPI_Isend(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, &requests[1]));
        return;
    }
    MUST(MPI_Recv(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
    for (int i = 0, found; i < 20; i++) {
        MPI_Iprobe(1, 2, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
        usleep(1000);
    }
    MUST(MPI_Ssend(NULL, 0, MPI_INT, 1, 1, MPI_COMM_WORLD));
}

static void end_step(void)
{
    MUST(MPI_Waitall(2, requests, MPI_STATUSES_IGNORE));
    MUST(MPI_Barrier(MPI_COMM_WORLD));
}

static void in_exposure(bool by_testing)
{
    MPI_Win win = exposed.win;
    MUST(world_rank ? MPI_Win_post(peer, 0, win) : MPI_Win_start(peer, 0, win));
    send_into_call();
    if (world_rank == 0)
        MUST(MPI_Win_complete(win));
    else if (!by_testing)
        MUST(MPI_Win_wait(win));
    for (int ended = 0; world_rank == 1 && by_testing && !ended;)
        MPI_Win_test(win, &ended);
    end_step();
}

static void in_start(void)
{
    MPI_Win win = exposed.win;
    send_into_call();
    MUST(world_rank ? MPI_Win_start(peer, 0, win) : MPI_Win_post(peer, 0, win));
    MUST(world_rank ? MPI_Win_complete(win) : MPI_Win_wait(win));
    end_step();
}

/* `type` is rank 1's, or 0 for MPI_Win_lock_all. */
static void in_lock(int type, int target)
{
    MPI_Win win = exposed.win;
    long value;
    if (world_rank == 0) {
        MUST(MPI_Win_lock(MPI_LOCK_EXCLUSIVE, target, 0, win));
        MUST(MPI_Get(&value, 1, MPI_LONG, target, exposed.start[target], 1, MPI_LONG, win));
        MUST(MPI_Win_flush(target, win));
    }
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    send_into_call();
    if (world_rank == 1)
        MUST(type ? MPI_Win_lock(type, target, 0, win) : MPI_Win_lock_all(0, win));
    MUST(world_rank == 1 && !type ? MPI_Win_unlock_all(win) : MPI_Win_unlock(target, win));
    end_step();
}

static void in_polling(void)
{
    static long stamp;
    long seen = 0;
    stamp++;
    send_into_call();
    if (world_rank == 0)
        put_long(exposed.win, stamp, 1, exposed.start[1]);
    while (world_rank == 1 && seen != stamp) {
        MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, exposed.win);
        seen = *(volatile long *)exposed.memory;
        MPI_Win_unlock(1, exposed.win);
    }
    end_step();
}

enum fetching {
    BY_FLUSH,
    BY_GET_REQUEST,
    BY_ACCUMULATE_REQUEST,
    FETCHING_COUNT
};

static long fetch(enum fetching how)
{
    MPI_Request fetching = MPI_REQUEST_NULL;
    MPI_Aint at = exposed.start[0];
    long value;
    if (how == BY_FLUSH) {
        MPI_Get(&value, 1, MPI_LONG, 0, at, 1, MPI_LONG, exposed.win);
        MPI_Win_flush(0, exposed.win);
    } else if (how == BY_GET_REQUEST) {
        MPI_Rget(&value, 1, MPI_LONG, 0, at, 1, MPI_LONG, exposed.win, &fetching);
    } else {
        MPI_Rget_accumulate(NULL, 0, MPI_LONG, &value, 1, MPI_LONG, 0, at, 1, MPI_LONG, MPI_NO_OP,
                            exposed.win, &fetching);
    }
    MPI_Wait(&fetching, MPI_STATUS_IGNORE);
    return value;
}

static void in_fetching(enum fetching how)
{
    MUST(MPI_Win_lock_all(0, exposed.win));
    send_into_call();
    if (world_rank == 0) {
        *(volatile long *)exposed.memory = how + 1L;
        MUST(MPI_Win_sync(exposed.win));
    }
    while (world_rank == 1 && fetch(how) != how + 1L)
        continue;
    MUST(MPI_Win_unlock_all(exposed.win));
    end_step();
}

static void in_every_other_call(void)
{
    in_exposure(false);
    in_exposure(true);
    in_start();
    in_lock(MPI_LOCK_EXCLUSIVE, 1);
    in_lock(MPI_LOCK_SHARED, 0);
    in_lock(0, 1);
    in_polling();
    for (enum fetching how = 0; how < FETCHING_COUNT; how++)
        in_fetching(how);
}

REPRODUCER(rma_progress)
{
    if (world_size != 2)
        give_up("rma_progress needs exactly 2 ranks");
    bool blocking = has_argument("blocking_fence");
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, "blocking_fence", blocking ? "true" : "false");
    peer = group_of_one(1 - world_rank);
    for (int flavor = 0; (flavor = next_flavor(flavor));) {
        exposed = expose(MPI_COMM_WORLD, flavor, sizeof(long), info);
        reach_defect();
        if (!blocking)
            in_every_other_call();
        send_into_call();
        MUST(MPI_Win_fence(MPI_MODE_NOSUCCEED, exposed.win));
        end_step();
        withdraw(&exposed);
    }
    MPI_Group_free(&peer);
    MPI_Info_free(&info);
}
