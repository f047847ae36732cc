/* SPDX-License-Identifier: BSD-3-Clause */
/* Two threads may send to one rank at once, however long one of them is held up in its call. Here a
 * page fault holds it up, as it reads its buffer. */
#include "reproducers/harness.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <time.h>

enum {
    WARM_UP_MESSAGES = 100, /* after which shared memory takes its fast path */
    HELD_TAG = 1,
    OVERTAKING_TAG,
    MOST_MILLISECONDS_HELD = 200
};

static int *guarded;
static atomic_bool is_held, is_overtaking, has_overtaken;

static void sleep_a_millisecond(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

/* The other thread may have to wait for this one, so this one does not wait for it to end. */
static void hold_up(int signal_number)
{
    (void)signal_number;
    is_held = true;
    while (!is_overtaking)
        sleep_a_millisecond();
    for (int i = 0; i < MOST_MILLISECONDS_HELD && !has_overtaken; i++)
        sleep_a_millisecond();
    mprotect(guarded, sizeof *guarded, PROT_READ);
}

static void *overtake(void *unused)
{
    const int word = OVERTAKING_TAG;
    while (!is_held)
        sleep_a_millisecond();
    is_overtaking = true;
    MUST(MPI_Send(&word, 1, MPI_INT, 1, OVERTAKING_TAG, MPI_COMM_WORLD));
    has_overtaken = true;
    return unused;
}

static void send_from_two_threads(void)
{
    pthread_t thread;
    struct sigaction earlier;
    guarded =
        mmap(NULL, sizeof *guarded, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (guarded == MAP_FAILED || pthread_create(&thread, NULL, overtake, NULL) != 0)
        give_up("cannot map a page and start a thread");
    *guarded = HELD_TAG;
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = hold_up, .sa_flags = SA_RESETHAND},
              &earlier);
    if (mprotect(guarded, sizeof *guarded, PROT_NONE) != 0)
        give_up("cannot protect a page");
    MUST(MPI_Send(guarded, 1, MPI_INT, 1, HELD_TAG, MPI_COMM_WORLD));
    sigaction(SIGSEGV, &earlier, NULL);
    pthread_join(thread, NULL);
}

REPRODUCER_STARTED(sm_two_senders, WITH_THREADS)
{
    need_ranks(2);
    for (int i = 0; i < WARM_UP_MESSAGES && world_rank < 2; i++)
        MUST(MPI_Sendrecv(NULL, 0, MPI_INT, 1 - world_rank, 0, NULL, 0, MPI_INT, 1 - world_rank, 0,
                          MPI_COMM_WORLD, MPI_STATUS_IGNORE));
    reach_defect();
    if (world_rank == 0)
        send_from_two_threads();
    for (int word, tag = HELD_TAG; tag <= OVERTAKING_TAG && world_rank == 1; tag++) {
        MUST(MPI_Recv(&word, 1, MPI_INT, 0, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
        EXPECT_EQUAL(word, tag);
    }
    MUST(MPI_Barrier(MPI_COMM_WORLD));
}
