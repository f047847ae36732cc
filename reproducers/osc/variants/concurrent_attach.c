/* SPDX-License-Identifier: BSD-3-Clause */
/* Attach and detach are local calls, which may run while peers use other regions. */
#include "reproducers/osc/lib/windows.h"

#include <pthread.h>

enum {
    THREADS = 2,
    CHURNED = 8
};

static MPI_Win win;
static char *memory;
static MPI_Aint remote;

static MPI_Aint kept_offset(long thread)
{
    return (2L * CHURNED + 2 * thread) * PAGE;
}

static void *write_and_read(void *thread)
{
    MPI_Aint at = remote + kept_offset((long)thread);
    double end = MPI_Wtime() + 0.5;
    for (long round = 1, back; round <= 20 || (round <= 3000 && MPI_Wtime() < end); round++) {
        MUST(MPI_Put(&round, 1, MPI_LONG, 1, at, 1, MPI_LONG, win));
        MUST(MPI_Win_flush(1, win));
        MUST(MPI_Fetch_and_op(&round, &back, MPI_LONG, 1, at, MPI_SUM, win));
        MUST(MPI_Win_flush(1, win));
        EXPECT_EQUAL(back, round);
        if (has_argument("and-miss"))
            EXPECT_CLASS(MPI_Put(&round, 1, MPI_LONG, 1, at + PAGE, 1, MPI_LONG, win),
                         MPI_ERR_RMA_RANGE);
    }
    return NULL;
}

static void *churn_until_told(void *thread)
{
    MPI_Request request;
    MPI_Irecv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
    for (int done = 0, round = 0; !done; round++) {
        char *base = memory + ((long)thread + 2L * (round % CHURNED)) * PAGE;
        MUST(MPI_Win_attach(win, base, 256));
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
        MUST(MPI_Win_detach(win, base));
    }
    return NULL;
}

static void in_threads(void *(*work)(void *))
{
    pthread_t threads[THREADS];
    for (long i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, work, (void *)i);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

/* With "and-miss", each round also tries memory that is not attached. */
REPRODUCER_STARTED(attach_during_access, WITH_THREADS)
{
    need_ranks(2);
    win = dynamic_window();
    memory = fresh_pages(kept_offset(THREADS) / PAGE);
    for (int i = 0; i < THREADS; i++)
        MUST(MPI_Win_attach(win, memory + kept_offset(i), 256));
    remote = address_on(1, memory);
    reach_defect();
    if (world_rank == 0) {
        MUST(MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, win));
        in_threads(write_and_read);
        MUST(MPI_Win_unlock(1, win));
        for (int i = 0; i < THREADS; i++)
            MUST(MPI_Send(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD));
    } else if (world_rank == 1) {
        in_threads(churn_until_told);
    }
    MUST(MPI_Win_free(&win));
}

/* A detach ends although the peer that last used the region makes no MPI call until it has. The
 * peer then finds the region gone. Both ranks must see the same working directory. */
REPRODUCER(detach_is_local)
{
    char sign[64];
    need_ranks(2);
    win = dynamic_window();
    memory = fresh_pages(1);
    MUST(MPI_Win_attach(win, memory, PAGE));
    remote = address_on(1, memory);
    snprintf(sign, sizeof sign, "detached-%lx", (long)remote);
    reach_defect();
    if (world_rank == 0) {
        put_long(win, 1, 1, remote);
        MUST(MPI_Send(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD));
        await_sign(sign);
        MUST(MPI_Win_lock(MPI_LOCK_SHARED, 1, MPI_MODE_NOCHECK, win));
        EXPECT_CLASS(MPI_Put(sign, 1, MPI_CHAR, 1, remote, 1, MPI_CHAR, win), MPI_ERR_RMA_RANGE);
        MUST(MPI_Win_unlock(1, win));
    } else if (world_rank == 1) {
        MUST(MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
        MUST(MPI_Win_detach(win, memory));
        leave_sign(sign);
    }
    MUST(MPI_Win_free(&win));
}

static bool flushing;

static void *put_to_absent_rank(void *unused)
{
    __atomic_store_n(&flushing, true, __ATOMIC_RELEASE);
    MUST(MPI_Put(&remote, 1, MPI_AINT, 1, remote, 1, MPI_AINT, win));
    MUST(MPI_Win_flush(1, win));
    return unused;
}

/* One thread waits for a rank that stays outside MPI until another thread has attached and
 * detached. Both ranks must see the same working directory. */
REPRODUCER_STARTED(attach_beside_a_wait, WITH_THREADS)
{
    char sign[64];
    need_ranks(2);
    win = dynamic_window();
    memory = fresh_pages(2);
    MUST(MPI_Win_attach(win, memory, 64));
    remote = address_on(1, memory);
    snprintf(sign, sizeof sign, "attached-%lx", (long)remote);
    MUST(MPI_Win_lock_all(MPI_MODE_NOCHECK, win));
    reach_defect();
    if (world_rank == 0) {
        pthread_t thread;
        MUST(MPI_Recv(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
        pthread_create(&thread, NULL, put_to_absent_rank, NULL);
        do
            usleep(100000);
        while (!__atomic_load_n(&flushing, __ATOMIC_ACQUIRE));
        MUST(MPI_Win_attach(win, memory + PAGE, 64));
        MUST(MPI_Win_detach(win, memory + PAGE));
        leave_sign(sign);
        pthread_join(thread, NULL);
    } else if (world_rank == 1) {
        MUST(MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD));
        await_sign(sign);
    }
    MUST(MPI_Win_unlock_all(win));
    MUST(MPI_Win_free(&win));
}
