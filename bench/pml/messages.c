/* SPDX-License-Identifier: BSD-3-Clause */
/* Point-to-point between two ranks. Every figure is the time of one message. All but the first use
 * a duplicate of MPI_COMM_WORLD, since some fixes pass over the predefined communicators.
 *
 * BENCH_SLOW_LINK=1 takes fewer steps, for TCP. */
#include "bench/timing.h"

#include <stdlib.h>

enum {
    WINDOW = 64,
    SHORT = 8,
    MEDIUM = 64 << 10,
    LONG = 4 << 20,
    BATCHES = 15
};

struct traffic {
    MPI_Comm comm;
    int rank, size, turn;
    MPI_Request requests[WINDOW];
};

static char buffer[LONG];

/* One message a step, so each is half a round trip. */
static void alternate(void *context)
{
    struct traffic *traffic = context;
    if (traffic->turn++ % 2 == traffic->rank)
        MPI_Send(buffer, traffic->size, MPI_BYTE, !traffic->rank, 0, traffic->comm);
    else
        MPI_Recv(buffer, traffic->size, MPI_BYTE, !traffic->rank, 0, traffic->comm,
                 MPI_STATUS_IGNORE);
}

static void end_window(struct traffic *traffic, int sender)
{
    MPI_Waitall(WINDOW, traffic->requests, MPI_STATUSES_IGNORE);
    if (traffic->rank == sender)
        MPI_Recv(NULL, 0, MPI_BYTE, !sender, 1, traffic->comm, MPI_STATUS_IGNORE);
    else
        MPI_Send(NULL, 0, MPI_BYTE, sender, 1, traffic->comm);
}

/* Rank 0, whose instructions are counted, receives: that is where the fixes are. */
static void stream(void *context)
{
    struct traffic *traffic = context;
    size_t slot = (size_t)traffic->turn++ % WINDOW;
    char *data = buffer + slot * SHORT;
    if (traffic->rank == 1)
        MPI_Isend(data, SHORT, MPI_BYTE, 0, 0, traffic->comm, &traffic->requests[slot]);
    else
        MPI_Irecv(data, SHORT, MPI_BYTE, 1, 0, traffic->comm, &traffic->requests[slot]);
    if (slot == WINDOW - 1)
        end_window(traffic, 1);
}

static void stream_persistent(void *context)
{
    struct traffic *traffic = context;
    int slot = traffic->turn++ % WINDOW;
    MPI_Start(&traffic->requests[slot]);
    if (slot == WINDOW - 1)
        end_window(traffic, 0);
}

/* The last window is completed, however many steps the measurement took. */
static void measure_windows(const char *name, int steps, void (*step)(void *),
                            struct traffic *traffic)
{
    traffic->turn = 0;
    measure(name, BATCHES, steps, step, traffic);
    while (traffic->turn % WINDOW != 0)
        step(traffic);
}

static void measure_persistent(const char *name, struct traffic traffic, int steps)
{
    static char attached[4 * WINDOW * (SHORT + MPI_BSEND_OVERHEAD)];
    MPI_Buffer_attach(attached, sizeof attached);
    for (size_t slot = 0; slot < WINDOW; slot++) {
        char *data = buffer + slot * SHORT;
        if (traffic.rank == 0)
            MPI_Bsend_init(data, SHORT, MPI_BYTE, 1, 0, traffic.comm, &traffic.requests[slot]);
        else
            MPI_Recv_init(data, SHORT, MPI_BYTE, 0, 0, traffic.comm, &traffic.requests[slot]);
    }
    measure_windows(name, steps, stream_persistent, &traffic);
    for (int slot = 0; slot < WINDOW; slot++)
        MPI_Request_free(&traffic.requests[slot]);
    void *address;
    int size;
    MPI_Buffer_detach(&address, &size);
}

/* This includes connecting, and so judging the links, where the ranks talk over TCP. */
static void measure_first_exchange(int rank)
{
    struct traffic traffic = {MPI_COMM_WORLD, rank, .size = SHORT};
    double start = MPI_Wtime();
    alternate(&traffic);
    alternate(&traffic);
    report("first_round_trip", (MPI_Wtime() - start) * 1e6, "us");
}

int main(int argc, char **argv)
{
    struct traffic traffic = {.size = SHORT};
    int steps = getenv("BENCH_SLOW_LINK") ? 16 * WINDOW : 256 * WINDOW;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &traffic.rank);
    if (wanted("first_round_trip", argc, argv))
        measure_first_exchange(traffic.rank);
    MPI_Comm_dup(MPI_COMM_WORLD, &traffic.comm);
    if (wanted("latency", argc, argv))
        measure("latency", BATCHES, steps, alternate, &traffic);
    if (wanted("stream", argc, argv))
        measure_windows("stream", steps, stream, &traffic);
    if (wanted("persistent_buffered", argc, argv))
        measure_persistent("persistent_buffered", traffic, steps);
    traffic.size = MEDIUM;
    if (wanted("bandwidth_64KiB", argc, argv))
        measure("bandwidth_64KiB", BATCHES, 200, alternate, &traffic);
    traffic.size = LONG;
    if (wanted("bandwidth_4MiB", argc, argv))
        measure("bandwidth_4MiB", BATCHES, 10, alternate, &traffic);
    MPI_Comm_free(&traffic.comm);
    MPI_Finalize();
    return 0;
}
