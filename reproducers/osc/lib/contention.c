/* SPDX-License-Identifier: BSD-3-Clause */
#include "reproducers/osc/lib/contention.h"

#include <sched.h>
#include <stddef.h>

enum {
    WIDE = 40 /* more elements than osc/rdma updates with network atomics */
};

struct counters {
    long longs[WIDE];
    double real;
    short narrow;
    long guarded, busy; /* by an exclusive lock */
};

static MPI_Win win;
static MPI_Aint start;

#define AT(field) (start + (MPI_Aint)offsetof(struct counters, field))

static void add_by_swapping(MPI_Datatype type, MPI_Aint at)
{
    union {
        long wide;
        short narrow;
    } seen = {0}, expected, next;
    do {
        next = expected = seen;
        if (type == MPI_LONG)
            next.wide++;
        else
            next.narrow++;
        MUST(MPI_Compare_and_swap(&next, &expected, &seen, type, 0, at, win));
        MUST(MPI_Win_flush(0, win));
    } while (seen.wide != expected.wide);
}

static void add_in_one_way(int way)
{
    static const long longs[WIDE] = {1};
    static const double real = 1;
    static const short narrow = 1;
    struct counters old;
    if (way == 0) {
        MUST(MPI_Fetch_and_op(longs, old.longs, MPI_LONG, 0, AT(longs), MPI_SUM, win));
        MUST(MPI_Fetch_and_op(&real, &old.real, MPI_DOUBLE, 0, AT(real), MPI_SUM, win));
        MUST(MPI_Fetch_and_op(&narrow, &old.narrow, MPI_SHORT, 0, AT(narrow), MPI_SUM, win));
    } else if (way == 1) {
        MUST(MPI_Accumulate(longs, 1, MPI_LONG, 0, AT(longs), 1, MPI_LONG, MPI_SUM, win));
        MUST(MPI_Accumulate(&real, 1, MPI_DOUBLE, 0, AT(real), 1, MPI_DOUBLE, MPI_SUM, win));
        MUST(MPI_Accumulate(&narrow, 1, MPI_SHORT, 0, AT(narrow), 1, MPI_SHORT, MPI_SUM, win));
    } else if (way == 2) {
        MUST(MPI_Get_accumulate(longs, WIDE, MPI_LONG, old.longs, WIDE, MPI_LONG, 0, AT(longs),
                                WIDE, MPI_LONG, MPI_SUM, win));
        MUST(MPI_Get_accumulate(&real, 1, MPI_DOUBLE, &old.real, 1, MPI_DOUBLE, 0, AT(real), 1,
                                MPI_DOUBLE, MPI_SUM, win));
        add_by_swapping(MPI_SHORT, AT(narrow));
    } else {
        add_by_swapping(MPI_LONG, AT(longs));
        MUST(MPI_Accumulate(&real, 1, MPI_DOUBLE, 0, AT(real), 1, MPI_DOUBLE, MPI_SUM, win));
        add_by_swapping(MPI_SHORT, AT(narrow));
    }
    MUST(MPI_Win_flush(0, win));
}

static void add_under_lock(void)
{
    long value;
    MUST(MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win));
    MUST(MPI_Get(&value, 1, MPI_LONG, 0, AT(guarded), 1, MPI_LONG, win));
    MUST(MPI_Win_flush(0, win));
    value++;
    MUST(MPI_Put(&value, 1, MPI_LONG, 0, AT(guarded), 1, MPI_LONG, win));
    MUST(MPI_Win_unlock(0, win));
}

/* An exclusive lock keeps out MPI_Win_lock_all too, so no reader sees a half-made update. */
static void read_beside_writers(long rounds)
{
    for (long round = 0, seen; round < rounds; round++) {
        if ((round + world_rank) % 2) {
            MUST(MPI_Win_lock_all(0, win));
            MUST(MPI_Get(&seen, 1, MPI_LONG, 0, AT(busy), 1, MPI_LONG, win));
            MUST(MPI_Win_unlock_all(win));
            EXPECT_EQUAL(seen, 0);
            continue;
        }
        MUST(MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win));
        for (long busy = 1; busy >= 0; busy--) {
            MUST(MPI_Put(&busy, 1, MPI_LONG, 0, AT(busy), 1, MPI_LONG, win));
            MUST(MPI_Win_flush(0, win));
            sched_yield();
        }
        MUST(MPI_Win_unlock(0, win));
    }
}

static void contend(int flavor, MPI_Info info, long rounds)
{
    struct exposed exposed = expose(MPI_COMM_WORLD, flavor, sizeof(struct counters), info);
    win = exposed.win;
    start = exposed.start[0];
    MUST(MPI_Win_lock_all(0, win));
    reach_defect();
    for (long round = 0; round < rounds; round++)
        add_in_one_way((int)(round + world_rank) % (has_argument("single") ? 2 : 4));
    MUST(MPI_Win_unlock_all(win));
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    for (long round = 0; round < rounds / 4; round++)
        add_under_lock();
    read_beside_writers(rounds / 8);
    settle(win);
    const struct counters *counters = exposed.memory;
    if (world_rank == 0) {
        EXPECT_EQUAL(counters->longs[0], rounds * world_size);
        EXPECT_EQUAL(counters->real, rounds * world_size);
        EXPECT_EQUAL(counters->narrow, (short)(rounds * world_size));
        EXPECT_EQUAL(counters->guarded, rounds / 4 * world_size);
    }
    withdraw(&exposed);
}

void contend_for_counters(void)
{
    MPI_Info info;
    MPI_Info_create(&info);
    if (has_argument("single"))
        MPI_Info_set(info, "acc_single_intrinsic", "true");
    for (int flavor = 0; (flavor = next_flavor(flavor));)
        contend(flavor, info, number_argument(0, 200));
    MPI_Info_free(&info);
}
