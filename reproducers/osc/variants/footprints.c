/* SPDX-License-Identifier: BSD-3-Clause */
/* The memory that windows and large operations take. */
#include "reproducers/osc/lib/windows.h"

#include <limits.h>
#include <sys/param.h>

/* AddressSanitizer holds on to freed memory, so under it only the data is checked. */
static long peak_kib(void)
{
#ifdef __SANITIZE_ADDRESS__
    return 0;
#else
    return peak_bytes() / 1024;
#endif
}

static void fill_and_reach_last(MPI_Win win, int regions)
{
    char *pages = fresh_pages(2L * regions);
    for (int i = 0; i < regions; i++)
        MUST(MPI_Win_attach(win, pages + 2 * PAGE * i, sizeof(long)));
    long *last = (long *)(pages + 2 * PAGE * (regions - 1));
    MPI_Aint remote = address_on(1, last);
    if (world_rank == 0)
        put_long(win, regions, 1, remote);
    settle(win);
    if (world_rank == 1)
        EXPECT_EQUAL(*last, regions);
}

/* A dynamic window with one region takes little memory. Arguments: the windows, the KiB that one
 * may take, and the regions that the last must then take. */
REPRODUCER(many_dynamic_windows)
{
    need_ranks(2);
    long count = number_argument(0, 200);
    MPI_Win *windows = scratch((size_t)count, sizeof(MPI_Win));
    long *cells = scratch((size_t)count, sizeof *cells), before = peak_kib();
    /* libfabric allocates 16 MiB once, at no fixed time, so the leanest quarter counts. */
    long quarter = (count + 3) / 4, each = LONG_MAX;
    for (long i = 0; i < count; i++) {
        windows[i] = dynamic_window();
        MUST(MPI_Win_attach(windows[i], &cells[i], sizeof *cells));
        if ((i + 1) % quarter == 0) {
            each = MIN(each, (peak_kib() - before) / quarter);
            before = peak_kib();
        }
    }
    expect(each <= number_argument(1, 40), "a window takes %ld KiB", each);
    reach_defect();
    fill_and_reach_last(windows[count - 1], (int)number_argument(2, 1));
    for (long i = 0; i < count; i++)
        MUST(MPI_Win_free(&windows[i]));
}

enum {
    ALLOWED_KIB = 16 << 10
};

/* Accumulates whose target type holds the address leave nothing behind. Argument: how many. */
REPRODUCER(absolute_accumulates)
{
    need_ranks(2);
    long count = number_argument(0, 100000), one = 1, before = peak_kib();
    struct exposed exposed =
        expose(MPI_COMM_WORLD, MPI_WIN_FLAVOR_DYNAMIC, sizeof(long), MPI_INFO_NULL);
    MPI_Datatype type;
    MPI_Type_create_hindexed_block(1, 1, &exposed.start[world_rank], MPI_LONG, &type);
    MPI_Type_commit(&type);
    MUST(MPI_Win_lock(MPI_LOCK_SHARED, world_rank, 0, exposed.win));
    reach_defect();
    for (long i = 0; i < count; i++) {
        MPI_Request request;
        MUST(MPI_Raccumulate(&one, 1, MPI_LONG, world_rank, 0, 1, type, MPI_SUM, exposed.win,
                             &request));
        MUST(MPI_Wait(&request, MPI_STATUS_IGNORE));
    }
    MUST(MPI_Win_unlock(world_rank, exposed.win));
    EXPECT_EQUAL(*(long *)exposed.memory, count);
    expect(peak_kib() - before <= ALLOWED_KIB, "they took %ld KiB", peak_kib() - before);
    MPI_Type_free(&type);
    withdraw(&exposed);
}

struct large {
    struct exposed exposed;
    unsigned *origin, *result;
    int count; /* of elements; the window has room for twice as many, and two more */
};

static void swap_all(const struct large *large)
{
    MUST(MPI_Get_accumulate(large->origin, large->count, MPI_UNSIGNED, large->result, large->count,
                            MPI_UNSIGNED, 1, 0, large->count, MPI_UNSIGNED, MPI_REPLACE,
                            large->exposed.win));
}

static void add_repeated_type(const struct large *large)
{
    MPI_Datatype four;
    MPI_Type_contiguous(4, MPI_UNSIGNED, &four);
    MUST(MPI_Accumulate(large->origin, large->count, MPI_UNSIGNED, 1, 0, large->count / 4,
                        committed(four), MPI_SUM, large->exposed.win));
    MPI_Type_free(&four);
}

static MPI_Datatype every_other(int count)
{
    MPI_Datatype type;
    MPI_Type_vector(count, 1, 2, MPI_UNSIGNED, &type);
    return committed(type);
}

static void add_to_larger_target(const struct large *large)
{
    MPI_Datatype type = every_other(large->count + 1);
    MUST(MPI_Accumulate(large->origin, large->count, MPI_UNSIGNED, 1, 0, 1, type, MPI_SUM,
                        large->exposed.win));
    MPI_Type_free(&type);
}

static void keep_greater_of_every_other(const struct large *large)
{
    MPI_Datatype type = every_other(large->count);
    MUST(MPI_Accumulate(large->origin, large->count, MPI_UNSIGNED, 1, 0, 1, type, MPI_MAX,
                        large->exposed.win));
    MPI_Type_free(&type);
}

static void fetch_and_add_every_other(const struct large *large)
{
    MPI_Datatype type = every_other(large->count);
    MUST(MPI_Get_accumulate(large->origin, large->count, MPI_UNSIGNED, large->result, large->count,
                            MPI_UNSIGNED, 1, 0, 1, type, MPI_SUM, large->exposed.win));
    MPI_Type_free(&type);
}

/* Each turns zeroes at the target into the origin's values. */
static const struct large_call {
    const char *name;
    void (*run)(const struct large *large);
    int stride;
    bool fetches;
} large_calls[] = {{"swap", swap_all, 1, true},
                   {"repeated", add_repeated_type, 1, false},
                   {"larger", add_to_larger_target, 2, false},
                   {"greater", keep_greater_of_every_other, 2, false},
                   {"fetch", fetch_and_add_every_other, 2, true}};

static void try_large(const struct large_call *call, const struct large *large)
{
    unsigned *memory = large->exposed.memory;
    long cells = 2L * large->count + 2, wrong = 0;
    memset(memory, 0, (size_t)cells * sizeof *memory);
    for (int i = 0; i < large->count; i++)
        large->origin[i] = large->result[i] = (unsigned)i + 1;
    settle(large->exposed.win);
    reach_defect();
    long before = peak_kib();
    if (world_rank == 0) {
        MUST(MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, large->exposed.win));
        call->run(large);
        MUST(MPI_Win_unlock(1, large->exposed.win));
    }
    settle(large->exposed.win);
    long more = peak_kib() - before;
    expect(more <= ALLOWED_KIB, "%s took %ld KiB more", call->name, more);
    for (long i = 0; world_rank == 1 && i < cells; i++) {
        long index = i / call->stride;
        wrong += memory[i] != (i % call->stride == 0 && index < large->count ? index + 1 : 0);
    }
    for (int i = 0; world_rank == 0 && call->fetches && i < large->count; i++)
        wrong += large->result[i] != 0;
    expect(wrong == 0, "%s left %ld wrong elements", call->name, wrong);
}

/* An accumulate needs no memory in proportion to its buffers. Arguments: the elements, in
 * thousands, and names from the table above. */
REPRODUCER(large_accumulates)
{
    need_ranks(2);
    allow_slow_steps(6);
    struct large large = {.count = 1000 * (int)number_argument(0, 1000)};
    large.origin = scratch((size_t)large.count, sizeof(unsigned));
    large.result = scratch((size_t)large.count, sizeof(unsigned));
    large.exposed = expose(MPI_COMM_WORLD, MPI_WIN_FLAVOR_CREATE,
                           (2L * large.count + 2) * (MPI_Aint)sizeof(unsigned), MPI_INFO_NULL);
    for (size_t i = 0; i < sizeof large_calls / sizeof *large_calls; i++)
        if (has_argument(large_calls[i].name))
            try_large(&large_calls[i], &large);
    withdraw(&large.exposed);
}
