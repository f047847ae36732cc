/* SPDX-License-Identifier: BSD-3-Clause */
/* Accumulates that are far longer than any buffer that MPI should need, on a dynamic window.
 * The argument is their length in MiB. */
#include "reproducers/osc/lib/windows.h"

enum {
    MIB = 1 << 20,
    ALLOWANCE = 16 * MIB,
    BLOCK =
        1000, /* elements; no power of two, so that blocks straddle an implementation's pieces */
    PAIRS = 40000
};

struct pair {
    double value;
    int index;
};

static struct exposed window;

static MPI_Datatype blocks_of_longs(long count, int block, int stride)
{
    MPI_Datatype type;
    MPI_Type_vector((int)(count / block), block, stride, MPI_LONG, &type);
    return committed(type);
}

static long place(long index, int block, int stride)
{
    return index / block * stride + index % block;
}

/* All three buffers have gaps in other places, and the last block is only fetched. */
static void add_strided(long room)
{
    const long count = room / (BLOCK + 30) * BLOCK, sent = count - BLOCK;
    long *origin = scratch((size_t)room, sizeof(long)), *target = window.memory, wrong = 0;
    long *result = scratch((size_t)room, sizeof(long));
    MPI_Datatype types[] = {blocks_of_longs(sent, BLOCK / 2, BLOCK / 2 + 1),
                            blocks_of_longs(count, BLOCK / 4, BLOCK / 4 + 7),
                            blocks_of_longs(count, BLOCK, BLOCK + 3)};
    for (long i = 0; i < room; i++)
        origin[i] = 3 * i, result[i] = -1, target[i] = i;
    settle(window.win);
    reach_defect();
    long before = peak_bytes();
    if (world_rank == 0) {
        MUST(MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, window.win));
        MUST(MPI_Get_accumulate(origin, 1, types[0], result, 1, types[1], 1, window.start[1], 1,
                                types[2], MPI_SUM, window.win));
        MUST(MPI_Win_unlock(1, window.win));
    }
    settle(window.win);
    expect(peak_bytes() - before < ALLOWANCE, "it took %ld MiB", (peak_bytes() - before) / MIB);
    for (long i = 0; i < count && world_rank <= 1; i++) {
        long old = place(i, BLOCK, BLOCK + 3);
        long added = i < sent ? origin[place(i, BLOCK / 2, BLOCK / 2 + 1)] : 0;
        wrong += world_rank == 0 ? result[place(i, BLOCK / 4, BLOCK / 4 + 7)] != old
                                 : target[old] != old + added;
    }
    EXPECT_EQUAL(wrong, 0);
    for (int i = 0; i < 3; i++)
        MPI_Type_free(&types[i]);
}

static void keep_greater_pairs(void)
{
    struct pair *origin = scratch(PAIRS, sizeof *origin), *target = window.memory;
    long wrong = 0;
    for (int i = 0; i < PAIRS; i++)
        origin[i] = (struct pair){i % 3, -i}, target[i] = (struct pair){0.5, i};
    settle(window.win);
    if (world_rank == 0) {
        MUST(MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, window.win));
        MUST(MPI_Accumulate(origin, PAIRS, MPI_DOUBLE_INT, 1, window.start[1], PAIRS,
                            MPI_DOUBLE_INT, MPI_MAXLOC, window.win));
        MUST(MPI_Win_unlock(1, window.win));
    }
    settle(window.win);
    for (int i = 0; i < PAIRS && world_rank == 1; i++)
        wrong += target[i].index != (i % 3 ? -i : i) || target[i].value != (i % 3 ? i % 3 : 0.5);
    EXPECT_EQUAL(wrong, 0);
}

REPRODUCER(long_accumulates)
{
    need_ranks(2);
    const long size = number_argument(0, 32) * MIB;
    window = expose(MPI_COMM_WORLD, MPI_WIN_FLAVOR_DYNAMIC, size, MPI_INFO_NULL);
    add_strided(size / (long)sizeof(long));
    keep_greater_pairs();
    withdraw(&window);
}
