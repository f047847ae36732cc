/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_Compare_and_swap is atomic against the other accumulates. One rank adds to an element, and
 * pause_injector.c stops it between its get and its put. Another rank swaps that element meanwhile.
 * The swap must wait for the sum, or the put undoes it.
 *
 * Arguments: flavors. On 5.0, the target must be on another node than the swapping rank. */
#include "reproducers/osc/lib/windows.h"

enum {
    TARGET,
    ADDER,
    SWAPPER
};

enum {
    WIDE = 40,       /* more elements than osc/rdma updates with network atomics */
    ROUND_TRIPS = 20 /* to the target, during which a swap that does not wait gets there */
};

enum tag {
    GO,
    STARTING,
    STARTED,
    MORE,
    ENOUGH
};

static bool paused;

static void send_empty(int rank, enum tag tag)
{
    MUST(MPI_Ssend(NULL, 0, MPI_INT, rank, tag, MPI_COMM_WORLD));
}

static int receive_empty(int rank, int tag)
{
    MPI_Status status;
    MUST(MPI_Recv(NULL, 0, MPI_INT, rank, tag, MPI_COMM_WORLD, &status));
    return status.MPI_TAG;
}

/* The swapper can take STARTED only when it polls, which is after it has sent the swap or has begun
 * to wait for the accumulate lock. So the pause needs no clock. */
static void let_swap_start(void)
{
    paused = true;
    send_empty(SWAPPER, GO);
    receive_empty(SWAPPER, STARTING);
    send_empty(SWAPPER, STARTED);
    for (int trip = 1; trip <= ROUND_TRIPS; trip++)
        send_empty(TARGET, trip < ROUND_TRIPS ? MORE : ENOUGH);
}

static long add(const struct exposed *exposed)
{
    static const long ones[WIDE] = {1};
    long old[WIDE];
    void (*pause_at)(const void *, void (*)(void)) = injector_function("pause_before_copy_to");
    paused = false;
    pause_at(old, let_swap_start);
    MUST(MPI_Get_accumulate(ones, WIDE, MPI_LONG, old, WIDE, MPI_LONG, TARGET,
                            exposed->start[TARGET], WIDE, MPI_LONG, MPI_SUM, exposed->win));
    MUST(MPI_Win_flush(TARGET, exposed->win));
    if (!paused)
        give_up("the injector could not stop the accumulate");
    return old[0];
}

static long swap(const struct exposed *exposed)
{
    static const long zeros[WIDE];
    const long expected = 0, replacement = 100;
    long old;
    MPI_Request requests[2];
    receive_empty(ADDER, GO);
    MUST(MPI_Irecv(NULL, 0, MPI_INT, ADDER, STARTED, MPI_COMM_WORLD, &requests[0]));
    MUST(MPI_Isend(NULL, 0, MPI_INT, ADDER, STARTING, MPI_COMM_WORLD, &requests[1]));
    MUST(MPI_Compare_and_swap(&replacement, &expected, &old, MPI_LONG, TARGET,
                              exposed->start[TARGET], exposed->win));
    MUST(MPI_Win_flush(TARGET, exposed->win));
    MUST(MPI_Waitall(2, requests, MPI_STATUSES_IGNORE));
    /* One process that mixes both calls on an element is what the fix's counter can see. */
    MUST(MPI_Accumulate(zeros, WIDE, MPI_LONG, TARGET, exposed->start[TARGET], WIDE, MPI_LONG,
                        MPI_SUM, exposed->win));
    return old;
}

static void race(int flavor)
{
    struct exposed exposed = expose(MPI_COMM_WORLD, flavor, WIDE * sizeof(long), MPI_INFO_NULL);
    long old, found[3];
    /* The get makes the connections, and looks the target up. */
    MUST(MPI_Win_lock(MPI_LOCK_SHARED, TARGET, 0, exposed.win));
    MUST(MPI_Get(&old, 1, MPI_LONG, TARGET, exposed.start[TARGET], 1, MPI_LONG, exposed.win));
    MUST(MPI_Win_flush(TARGET, exposed.win));
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    reach_defect();
    if (world_rank != TARGET)
        old = world_rank == ADDER ? add(&exposed) : swap(&exposed);
    while (world_rank == TARGET && receive_empty(ADDER, MPI_ANY_TAG) == MORE)
        continue;
    MUST(MPI_Win_unlock(TARGET, exposed.win));
    MUST(MPI_Allgather(&old, 1, MPI_LONG, found, 1, MPI_LONG, MPI_COMM_WORLD));
    expect(found[ADDER] == 0 && found[SWAPPER] == 1, "the sum found %ld, and the swap %ld",
           found[ADDER], found[SWAPPER]);
    withdraw(&exposed);
}

REPRODUCER(rdma_swap_lock)
{
    if (world_size != 3)
        give_up("rdma_swap_lock needs exactly 3 ranks");
    for (int flavor = 0; (flavor = next_flavor(flavor));)
        race(flavor);
}
