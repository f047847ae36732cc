/* SPDX-License-Identifier: BSD-3-Clause */
/* Rank 0's operations on rank 1's memory, each with its flush, while rank 1 waits inside MPI.
 * It is plain MPI, so that MPICH can run it too. */
#include "bench/memory.h"
#include "bench/timing.h"

#include <malloc.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

enum {
    TARGET = 1,
    PAGE = 4096,
    REGION = 64,
    STRIDE = 2 * REGION,
    LARGE = 1 << 16,
    BATCHES = 30
};

static int rank, word_count;
static char **words;

struct setup {
    MPI_Win win;
    char *memory;
    MPI_Aint start;
    unsigned regions; /* STRIDE apart */
    uint64_t random;
};

static long buffer[LARGE / sizeof(long)], old;

/* In a region chosen at random, so that remembering the last one does not help. */
static MPI_Aint somewhere(struct setup *setup)
{
    setup->random = setup->random * UINT64_C(6364136223846793005) + 1;
    return setup->start + (MPI_Aint)((setup->random >> 32) * setup->regions >> 32) * STRIDE;
}

static void put(void *context)
{
    struct setup *setup = context;
    MPI_Put(buffer, 1, MPI_LONG, TARGET, somewhere(setup), 1, MPI_LONG, setup->win);
    MPI_Win_flush(TARGET, setup->win);
}

static void get(void *context)
{
    struct setup *setup = context;
    MPI_Get(&old, 1, MPI_LONG, TARGET, somewhere(setup), 1, MPI_LONG, setup->win);
    MPI_Win_flush(TARGET, setup->win);
}

static void fetch_and_op(void *context)
{
    struct setup *setup = context;
    MPI_Fetch_and_op(buffer, &old, MPI_LONG, TARGET, somewhere(setup), MPI_SUM, setup->win);
    MPI_Win_flush(TARGET, setup->win);
}

static void accumulate(void *context)
{
    struct setup *setup = context;
    MPI_Accumulate(buffer, 4, MPI_DOUBLE, TARGET, somewhere(setup), 4, MPI_DOUBLE, MPI_SUM,
                   setup->win);
    MPI_Win_flush(TARGET, setup->win);
}

static void put_large(void *context)
{
    struct setup *setup = context;
    MPI_Put(buffer, LARGE, MPI_BYTE, TARGET, setup->start, LARGE, MPI_BYTE, setup->win);
    MPI_Win_flush(TARGET, setup->win);
}

static void lock_and_unlock(void *context)
{
    struct setup *setup = context;
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, TARGET, 0, setup->win);
    MPI_Win_unlock(TARGET, setup->win);
}

static void attach_and_detach(void *context)
{
    struct setup *setup = context;
    char *base = setup->memory + (size_t)setup->regions * STRIDE + LARGE + PAGE;
    MPI_Win_attach(setup->win, base, REGION);
    MPI_Win_detach(setup->win, base);
}

static void idle(void *context)
{
    (void)context;
}

static void time_step(const char *kind, const char *what, int steps, void (*step)(void *),
                      struct setup *setup)
{
    char name[64];
    snprintf(name, sizeof name, "%s_%s", kind, what);
    if (wanted(name, word_count, words))
        measure(name, BATCHES, steps, rank == 0 ? step : idle, setup);
}

static void time_operations(const char *kind, struct setup *setup)
{
    MPI_Win_lock_all(0, setup->win);
    for (unsigned i = 0; rank == 0 && i < setup->regions * 4 + 100; i++)
        get(setup);
    time_step(kind, "put", 500, put, setup);
    time_step(kind, "get", 500, get, setup);
    time_step(kind, "fetch_and_op", 500, fetch_and_op, setup);
    if (setup->regions == 1) {
        time_step(kind, "accumulate", 500, accumulate, setup);
        time_step(kind, "64KiB", 20, put_large, setup);
    }
    MPI_Win_unlock_all(setup->win);
    MPI_Barrier(MPI_COMM_WORLD);
    if (setup->regions == 1)
        time_step(kind, "lock", 500, lock_and_unlock, setup);
}

static char *pages_for(unsigned regions)
{
    size_t size = (size_t)regions * STRIDE / PAGE * PAGE + 2L * LARGE;
    char *memory = aligned_alloc(PAGE, size);
    if (!memory)
        MPI_Abort(MPI_COMM_WORLD, 1);
    else
        memset(memory, 0, size);
    return memory;
}

static void time_fixed_window(const char *kind, bool allocated)
{
    struct setup setup = {.regions = 1};
    if (allocated) {
        MPI_Win_allocate(LARGE, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &setup.memory, &setup.win);
        memset(setup.memory, 0, LARGE);
    } else {
        setup.memory = pages_for(1);
        MPI_Win_create(setup.memory, LARGE, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &setup.win);
    }
    time_operations(kind, &setup);
    MPI_Win_free(&setup.win);
    if (!allocated)
        free(setup.memory);
}

/* The heap, and the shared memory that this process has touched. */
static double bytes_in_use(void)
{
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd) + 1024 * kibibytes_of("RssShmem:");
}

static void time_dynamic_window(const char *kind, unsigned regions)
{
    struct setup setup = {.memory = pages_for(regions), .regions = regions};
    char name[64];
    double before = bytes_in_use();
    MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &setup.win);
    for (size_t i = 0; i < regions; i++)
        MPI_Win_attach(setup.win, setup.memory + i * STRIDE,
                       regions == 1 ? LARGE + REGION : REGION);
    MPI_Get_address(setup.memory, &setup.start);
    MPI_Bcast(&setup.start, 1, MPI_AINT, TARGET, MPI_COMM_WORLD);
    time_operations(kind, &setup);
    snprintf(name, sizeof name, "%s_memory", kind);
    if (wanted(name, word_count, words))
        report(name, (bytes_in_use() - before) / 1024, "KiB");
    time_step(kind, "attach_detach", 200, attach_and_detach, &setup);
    MPI_Win_free(&setup.win);
    free(setup.memory);
}

static bool has_wanted_measure(const char *kind)
{
    for (int i = 1; i < word_count; i++)
        if (strstr(words[i], kind))
            return true;
    return wanted(kind, word_count, words);
}

/* An argument is a kind of window, or a kind and an operation. MOST_REGIONS is what this MPI can
 * attach, if it has a limit. */
int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    word_count = argc;
    words = argv;
    const char *limit = getenv("MOST_REGIONS");
    if (has_wanted_measure("allocated"))
        time_fixed_window("allocated", true);
    if (has_wanted_measure("created"))
        time_fixed_window("created", false);
    if (has_wanted_measure("dynamic"))
        time_dynamic_window("dynamic", 1);
    for (unsigned regions = 100; regions <= 100000; regions *= 10) {
        char kind[32];
        snprintf(kind, sizeof kind, "%u_regions", regions);
        if (has_wanted_measure(kind) && (!limit || regions <= strtoul(limit, NULL, 10)))
            time_dynamic_window(kind, regions);
    }
    MPI_Finalize();
    return 0;
}
