/* SPDX-License-Identifier: BSD-3-Clause */
/* Small calls, each checked by itself, that stock gets right or wrong without crashing. Rank 0
 * makes the steps that the arguments name, and prints "STEP NAME" before each and "RESULT right" or
 * "RESULT wrong" after it. The plugin's verbose lines fall between the two. */
#include "reproducers/osc/lib/windows.h"

enum {
    CELLS = 64,
    REGIONS = 65 /* one more than either component holds */
};

union cells {
    long longs[CELLS];
    double reals[CELLS];
    float floats[2 * CELLS];
    struct {
        double value;
        int index;
    } pairs[CELLS / 2];
};

static MPI_Win win;
static union cells sent, fetched, target;

static void read_target(int rank)
{
    MUST(MPI_Win_flush(rank, win));
    MUST(MPI_Get(&target, CELLS, MPI_LONG, rank, 0, CELLS, MPI_LONG, win));
    MUST(MPI_Win_flush(rank, win));
}

static void write_target(int rank)
{
    MUST(MPI_Put(&target, CELLS, MPI_LONG, rank, 0, CELLS, MPI_LONG, win));
    MUST(MPI_Win_flush(rank, win));
}

static MPI_Datatype every_other(int count, MPI_Datatype element)
{
    MPI_Datatype type;
    MPI_Type_vector(count, 1, 2, element, &type);
    return committed(type);
}

/* What ARMCI-MPI does for a patch of a global array, and for its counter. */
static bool global_arrays(void)
{
    MPI_Datatype column = every_other(2, MPI_DOUBLE);
    sent.reals[0] = sent.reals[1] = 1.5;
    MUST(MPI_Accumulate(&sent, 2, MPI_DOUBLE, 1, 0, 1, column, MPI_REPLACE, win));
    MUST(MPI_Win_flush(1, win));
    MUST(MPI_Accumulate(&sent, 2, MPI_DOUBLE, 1, 0, 1, column, MPI_SUM, win));
    MUST(MPI_Accumulate(&sent, 0, MPI_DOUBLE, 1, 0, 0, MPI_DOUBLE, MPI_SUM, win));
    MUST(MPI_Get_accumulate(NULL, 0, MPI_BYTE, &fetched, 2, MPI_DOUBLE, 1, 0, 1, column, MPI_NO_OP,
                            win));
    MUST(MPI_Fetch_and_op(&sent.longs[5], &fetched.longs[5], MPI_LONG, 1, 40, MPI_SUM, win));
    read_target(1);
    MPI_Type_free(&column);
    return fetched.reals[1] == 3 && fetched.longs[5] == 105 && target.longs[5] == 111;
}

/* A lock as OpenCoarrays takes it, and flushes enough for the plugin to add progress. */
static bool coarray_lock(void)
{
    const int held = 100, taken = 7;
    int found;
    MUST(MPI_Compare_and_swap(&taken, &held, &found, MPI_INT, 1, 0, win));
    for (int i = 0; i < 2000; i++)
        MUST(MPI_Win_flush(1, win));
    read_target(1);
    return found == held && target.longs[0] == taken;
}

static bool swap_alone(void)
{
    MUST(MPI_Compare_and_swap(&sent, &target, &fetched, MPI_LONG, 1, 0, win));
    read_target(1);
    return target.longs[0] == 1;
}

static bool unsigned_maximum(void)
{
    MUST(MPI_Accumulate(&sent, 1, MPI_UINT64_T, 1, 0, 1, MPI_UINT64_T, MPI_MAX, win));
    read_target(1);
    return target.longs[0] == 100;
}

static bool complex_sum(void)
{
    sent.floats[0] = target.floats[0] = 1;
    write_target(1);
    MUST(MPI_Fetch_and_op(&sent, &fetched, MPI_C_FLOAT_COMPLEX, 1, 0, MPI_SUM, win));
    read_target(1);
    return target.floats[0] == 2;
}

static bool shifted_origin(void)
{
    MPI_Datatype second;
    MPI_Type_create_indexed_block(1, 1, &(int){1}, MPI_LONG, &second);
    MPI_Type_commit(&second);
    MUST(MPI_Accumulate(&sent, 1, second, 1, 0, 1, MPI_LONG, MPI_SUM, win));
    read_target(1);
    MPI_Type_free(&second);
    return target.longs[0] == 102;
}

static bool repeated_target(void)
{
    MPI_Datatype two;
    MPI_Type_contiguous(2, MPI_LONG, &two);
    MPI_Type_commit(&two);
    MUST(MPI_Accumulate(&sent, 4, MPI_LONG, 1, 0, 2, two, MPI_SUM, win));
    read_target(1);
    MPI_Type_free(&two);
    return target.longs[3] == 107;
}

static bool strided_fetch(void)
{
    MPI_Datatype column = every_other(2, MPI_LONG);
    MUST(MPI_Get_accumulate(&sent, 2, MPI_LONG, &fetched, 2, MPI_LONG, 1, 0, 1, column, MPI_SUM,
                            win));
    read_target(1);
    MPI_Type_free(&column);
    return fetched.longs[0] == 100 && fetched.longs[1] == 102;
}

static bool larger_buffer(void)
{
    MUST(MPI_Get(&fetched, 2, MPI_LONG, 1, 0, 1, MPI_LONG, win));
    read_target(1);
    return fetched.longs[0] == 100 && fetched.longs[1] == 0;
}

static bool replaced_pairs(void)
{
    MUST(MPI_Accumulate(&sent, 4, MPI_DOUBLE_INT, 1, 0, 4, MPI_DOUBLE_INT, MPI_REPLACE, win));
    read_target(1);
    return target.pairs[3].index == sent.pairs[3].index;
}

/* On the caller's own rank, with the pairs `step` bytes apart. */
static bool greatest_pairs(MPI_Aint step)
{
    const double greater = 5.1;
    double found;
    MPI_Datatype type;
    MPI_Type_create_hvector(2, 1, step, MPI_DOUBLE_INT, &type);
    MPI_Type_commit(&type);
    sent = target = (union cells){0};
    memcpy((char *)&sent + step, &greater, sizeof greater);
    write_target(0);
    MUST(MPI_Accumulate(&sent, 1, type, 0, 0, 1, type, MPI_MAXLOC, win));
    read_target(0);
    MPI_Type_free(&type);
    memcpy(&found, (char *)&target + step, sizeof found);
    return found == greater;
}

static bool touching_pairs(void)
{
    return greatest_pairs(sizeof(double) + sizeof(int));
}

static bool scattered_pairs(void)
{
    return greatest_pairs(2 * sizeof sent.pairs[0]);
}

static MPI_Win dynamic, other_dynamic;

/* From the highest address down, which is the order that 4.1's osc/ucx survives. */
static bool attach_apart(MPI_Win to, MPI_Aint step)
{
    char *pages = fresh_pages(REGIONS);
    int left = REGIONS;
    while (left > 0 && MPI_Win_attach(to, pages + (left - 1) * step, 8) == MPI_SUCCESS)
        left--;
    return left == 0;
}

static bool regions_in_one_page(void)
{
    return attach_apart(other_dynamic, 16);
}

static bool regions_in_many_pages(void)
{
    return attach_apart(dynamic, PAGE);
}

static void take_step(const char *name, bool (*step)(void))
{
    if (!has_argument(name))
        return;
    for (int i = 0; i < CELLS; i++) {
        sent.longs[i] = i + 1;
        target.longs[i] = i + 100;
        fetched.longs[i] = 0;
    }
    write_target(1);
    fprintf(stderr, "STEP %s\n", name);
    fprintf(stderr, "RESULT %s\n", step() ? "right" : "wrong");
}

#define TAKE_STEP(step) take_step(#step, step)

REPRODUCER(findings)
{
    need_ranks(2);
    struct exposed exposed =
        expose(MPI_COMM_WORLD, MPI_WIN_FLAVOR_CREATE, sizeof target, MPI_INFO_NULL);
    win = exposed.win;
    dynamic = dynamic_window();
    other_dynamic = dynamic_window();
    if (world_rank == 0) {
        MUST(MPI_Win_lock_all(0, win));
        TAKE_STEP(global_arrays);
        TAKE_STEP(coarray_lock);
        TAKE_STEP(unsigned_maximum);
        TAKE_STEP(complex_sum);
        TAKE_STEP(shifted_origin);
        TAKE_STEP(repeated_target);
        TAKE_STEP(strided_fetch);
        TAKE_STEP(larger_buffer);
        TAKE_STEP(replaced_pairs);
        TAKE_STEP(touching_pairs);
        TAKE_STEP(scattered_pairs);
        TAKE_STEP(swap_alone);
        TAKE_STEP(regions_in_one_page);
        TAKE_STEP(regions_in_many_pages);
        MUST(MPI_Win_unlock_all(win));
    }
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    MUST(MPI_Win_free(&other_dynamic));
    MUST(MPI_Win_free(&dynamic));
    withdraw(&exposed);
}
