/* SPDX-License-Identifier: BSD-3-Clause */
/* Partitioned communication, and waits on several requests. Each rank sends to the next in a ring,
 * and a figure is the time of one round. */
#include "bench/timing.h"

enum {
    WINDOW = 8,
    LONG = 4 << 20,
    BATCHES = 9
};

struct ring {
    int next, previous, partitions, size;
    MPI_Request requests[2 * WINDOW];
};

static char out[LONG], in[LONG];

static void post_and_wait(void *context)
{
    struct ring *ring = context;
    for (int i = 0; i < WINDOW; i++)
        MPI_Irecv(in + i, 1, MPI_BYTE, ring->previous, 0, MPI_COMM_WORLD, &ring->requests[i]);
    for (int i = 0; i < WINDOW; i++)
        MPI_Isend(out, 1, MPI_BYTE, ring->next, 0, MPI_COMM_WORLD, &ring->requests[WINDOW + i]);
    MPI_Waitall(2 * WINDOW, ring->requests, MPI_STATUSES_IGNORE);
}

static void start_and_wait(void *context)
{
    struct ring *ring = context;
    MPI_Startall(2 * WINDOW, ring->requests);
    MPI_Waitall(2 * WINDOW, ring->requests, MPI_STATUSES_IGNORE);
}

static void measure_persistent(const char *name, struct ring ring)
{
    for (int i = 0; i < WINDOW; i++) {
        MPI_Recv_init(in + i, 1, MPI_BYTE, ring.previous, 0, MPI_COMM_WORLD, &ring.requests[i]);
        MPI_Send_init(out, 1, MPI_BYTE, ring.next, 0, MPI_COMM_WORLD, &ring.requests[WINDOW + i]);
    }
    measure(name, BATCHES, 1000, start_and_wait, &ring);
    for (int i = 0; i < 2 * WINDOW; i++)
        MPI_Request_free(&ring.requests[i]);
}

#if OMPI_MAJOR_VERSION >= 5
static void make_pair(struct ring *ring)
{
    MPI_Precv_init(in, ring->partitions, ring->size, MPI_BYTE, ring->previous, 0, MPI_COMM_WORLD,
                   MPI_INFO_NULL, &ring->requests[0]);
    MPI_Psend_init(out, ring->partitions, ring->size, MPI_BYTE, ring->next, 0, MPI_COMM_WORLD,
                   MPI_INFO_NULL, &ring->requests[1]);
}

static void free_pair(struct ring *ring)
{
    MPI_Request_free(&ring->requests[0]);
    MPI_Request_free(&ring->requests[1]);
}

/* Stock's MPI_Startall does not start two new partitioned requests. */
static void run_round(void *context)
{
    struct ring *ring = context;
    MPI_Start(&ring->requests[0]);
    MPI_Start(&ring->requests[1]);
    for (int partition = 0; partition < ring->partitions; partition++)
        MPI_Pready(partition, ring->requests[1]);
    MPI_Waitall(2, ring->requests, MPI_STATUSES_IGNORE);
}

static void use_once(void *context)
{
    make_pair(context);
    run_round(context);
    free_pair(context);
}

static void measure_partitioned(struct ring ring, int argc, char **argv)
{
    static const struct {
        const char *name;
        int partitions, size, steps;
    } shapes[] = {{"partitioned_1x8B", 1, 8, 4000},
                  {"partitioned_16x8B", 16, 8, 1000},
                  {"partitioned_256x1KiB", 256, 1024, 20},
                  {"partitioned_16x256KiB", 16, LONG / 16, 4}};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        if (!wanted(shapes[i].name, argc, argv))
            continue;
        ring.partitions = shapes[i].partitions;
        ring.size = shapes[i].size;
        make_pair(&ring);
        run_round(&ring);
        measure(shapes[i].name, BATCHES, shapes[i].steps, run_round, &ring);
        free_pair(&ring);
    }
    ring.partitions = 16;
    ring.size = 8;
    if (wanted("partitioned_16x8B_used_once", argc, argv))
        measure("partitioned_16x8B_used_once", BATCHES, 100, use_once, &ring);
}
#endif

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    struct ring ring = {.next = (rank + 1) % size, .previous = (rank + size - 1) % size};
    if (wanted("waitall_16", argc, argv))
        measure("waitall_16", BATCHES, 1000, post_and_wait, &ring);
    if (wanted("waitall_16_persistent", argc, argv))
        measure_persistent("waitall_16_persistent", ring);
#if OMPI_MAJOR_VERSION >= 5
    measure_partitioned(ring, argc, argv);
#endif
    MPI_Finalize();
    return 0;
}
