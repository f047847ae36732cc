/* SPDX-License-Identifier: BSD-3-Clause */
/* Threads make, use and free communicators side by side, each from its own parent. Whichever thread
 * makes progress handles the others' messages, so every fix runs on behalf of another thread.
 *
 * Argument: rounds. */
#include "reproducers/pml/lib/pattern.h"

#include <pthread.h>

enum {
    THREADS = 3,
    LENGTH = 30000,
    UNTOUCHED = -1
};

enum tag {
    RESTARTED,
    TRUNCATED,
    PENDING,
    ORPHANED
};

struct worker {
    pthread_t thread;
    MPI_Comm parent;
    int number, next, previous;
    int out[LENGTH], in[LENGTH];
};

static void restart_a_send(struct worker *worker, MPI_Comm comm, int seed)
{
    MPI_Request request;
    MPI_Bsend_init(worker->out, LENGTH, MPI_INT, worker->next, RESTARTED, comm, &request);
    for (int start = 0; start < 2; start++) {
        fill_pattern(worker->out, LENGTH, seed + start);
        MUST(MPI_Start(&request));
        MUST(MPI_Wait(&request, MPI_STATUS_IGNORE));
        MUST(MPI_Recv(worker->in, LENGTH, MPI_INT, worker->previous, RESTARTED, comm,
                      MPI_STATUS_IGNORE));
        expect_pattern(worker->in, LENGTH, seed + start, "a restarted send");
    }
    MPI_Request_free(&request);
}

static void truncate_a_receive(struct worker *worker, MPI_Comm comm)
{
    MPI_Request send;
    int class;
    worker->in[LENGTH - 1] = UNTOUCHED;
    MUST(MPI_Isend(worker->out, LENGTH, MPI_INT, worker->next, TRUNCATED, comm, &send));
    MPI_Error_class(MPI_Recv(worker->in, LENGTH / 2, MPI_INT, worker->previous, TRUNCATED, comm,
                             MPI_STATUS_IGNORE),
                    &class);
    EXPECT_EQUAL(class, MPI_ERR_TRUNCATE);
    EXPECT_EQUAL(worker->in[LENGTH - 1], UNTOUCHED);
    MUST(MPI_Wait(&send, MPI_STATUS_IGNORE));
}

static void free_under_requests(struct worker *worker, MPI_Comm comm, int seed)
{
    MPI_Request requests[2], orphan;
    MUST(MPI_Irecv(NULL, 0, MPI_INT, worker->previous, ORPHANED, comm, &orphan));
    MPI_Request_free(&orphan);
    MUST(MPI_Irecv(worker->in, LENGTH, MPI_INT, worker->previous, PENDING, comm, &requests[0]));
    MUST(MPI_Send(NULL, 0, MPI_INT, worker->next, ORPHANED, comm));
    MUST(MPI_Isend(fill_pattern(worker->out, LENGTH, seed), LENGTH, MPI_INT, worker->next, PENDING,
                   comm, &requests[1]));
    MPI_Comm_free(&comm);
    MUST(MPI_Waitall(2, requests, MPI_STATUSES_IGNORE));
    expect_pattern(worker->in, LENGTH, seed, "a receive on a freed communicator");
}

static void *work(void *context)
{
    struct worker *worker = context;
    for (int round = 0; round < number_argument(0, 20); round++) {
        MPI_Comm comm;
        int seed = 2 * (round * THREADS + worker->number);
        MUST(MPI_Comm_dup(worker->parent, &comm));
        restart_a_send(worker, comm, seed);
        truncate_a_receive(worker, comm);
        free_under_requests(worker, comm, seed);
    }
    return NULL;
}

REPRODUCER_STARTED(threads_at_once, WITH_THREADS)
{
    struct worker *workers = scratch(THREADS, sizeof *workers);
    int size = 8 * THREADS * (LENGTH * (int)sizeof(int) + MPI_BSEND_OVERHEAD);
    void *space = scratch((size_t)size, 1);
    MPI_Buffer_attach(space, size);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    for (int i = 0; i < THREADS; i++) {
        workers[i].number = i;
        workers[i].next = (world_rank + 1) % world_size;
        workers[i].previous = (world_rank + world_size - 1) % world_size;
        MUST(MPI_Comm_dup(MPI_COMM_WORLD, &workers[i].parent));
    }
    reach_defect();
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&workers[i].thread, NULL, work, &workers[i]) != 0)
            give_up("cannot start a thread");
    for (int i = 0; i < THREADS; i++)
        pthread_join(workers[i].thread, NULL);
    for (int i = 0; i < THREADS; i++)
        MPI_Comm_free(&workers[i].parent);
    MUST(MPI_Buffer_detach(&space, &size));
}
