/* SPDX-License-Identifier: BSD-3-Clause */
/* Constructors on different parents are independent: one that waits for a rank does not hold back
 * another, which that rank may want to finish first. */
#include "reproducers/harness.h"

#include <pthread.h>

enum {
    ROUNDS = 10,
    POLLS = 200,
    HEAD_START_MICROSECONDS = 20000
};

static MPI_Comm duplicate(MPI_Comm parent)
{
    MPI_Comm copy;
    MUST(MPI_Comm_dup(parent, &copy));
    return copy;
}

static void use_and_free(MPI_Comm comm, int number)
{
    int greatest = -1;
    MUST(MPI_Allreduce(&number, &greatest, 1, MPI_INT, MPI_MAX, comm));
    EXPECT_EQUAL(greatest, number);
    MUST(MPI_Comm_free(&comm));
}

/* Rank 0 starts with the parent `early`, and the others with `late`. */
static void cross_without_threads(MPI_Comm early, MPI_Comm late)
{
    MPI_Comm first, second = world_rank == 0 ? MPI_COMM_NULL : duplicate(late);
    MPI_Request request;
    MUST(MPI_Comm_idup(early, &first, &request));
    if (world_rank == 0) {
        for (int done, i = 0; i < POLLS; i++)
            MUST(MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE));
        second = duplicate(late);
    }
    MUST(MPI_Wait(&request, MPI_STATUS_IGNORE));
    use_and_free(first, 1);
    use_and_free(second, 2);
}

static void *copy_and_use(void *parent)
{
    use_and_free(duplicate(parent), 1);
    return NULL;
}

static void cross_with_threads(MPI_Comm early, MPI_Comm late)
{
    if (world_rank != 0) {
        use_and_free(duplicate(late), 2);
        copy_and_use(early);
        return;
    }
    pthread_t thread;
    if (pthread_create(&thread, NULL, copy_and_use, early) != 0)
        give_up("cannot start a thread");
    usleep(HEAD_START_MICROSECONDS);
    use_and_free(duplicate(late), 2);
    pthread_join(thread, NULL);
}

/* Only one order hangs, and which depends on the parents' context ids. */
static void repeat(void (*cross)(MPI_Comm, MPI_Comm), MPI_Comm model)
{
    MPI_Comm parents[2] = {duplicate(model), duplicate(model)};
    reach_defect();
    for (int round = 0; round < ROUNDS; round++)
        cross(parents[round % 2], parents[1 - round % 2]);
    MUST(MPI_Comm_free(&parents[0]));
    MUST(MPI_Comm_free(&parents[1]));
}

REPRODUCER_STARTED(crossed_constructors, WITH_THREADS)
{
    need_ranks(2);
    repeat(cross_with_threads, MPI_COMM_WORLD);
}

/* On an intracommunicator, overlapping_idup would keep the two apart. */
REPRODUCER(crossed_idup)
{
    need_ranks(2);
    MPI_Comm model = split_intercomm(1);
    repeat(cross_without_threads, model);
    MUST(MPI_Comm_free(&model));
}
