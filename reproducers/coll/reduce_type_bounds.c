/* SPDX-License-Identifier: BSD-3-Clause */
/* A datatype's data may lie anywhere relative to the buffer's address. */
#include "reproducers/coll/lib/forms.h"

enum {
    COUNT = 24000,
    FAR = 1 << 26 /* ints: far enough that a stray access faults */
};

/* Where element i lies: first + i * step ints from the address. */
static ptrdiff_t first, step;

static void add(void *left, void *right, int *count, MPI_Datatype *type)
{
    (void)type;
    for (ptrdiff_t i = 0; i < *count; i++)
        ((int *)right)[first + i * step] += ((int *)left)[first + i * step];
}

static void expect_multiples(const int *result, int factor)
{
    for (int i = 0; i < COUNT; i++)
        EXPECT_EQUAL(result[first + i * step], factor * i);
}

static void reduce_everywhere(enum form form, MPI_Datatype type, MPI_Op op)
{
    int *out = (int *)scratch(COUNT, sizeof(int)) + (step < 0 ? COUNT - 1 : 0) - first;
    int *in = (int *)scratch(COUNT, sizeof(int)) + (step < 0 ? COUNT - 1 : 0) - first;
    for (int i = 0; i < COUNT; i++)
        out[first + i * step] = i;
    COLLECTIVE(form, Reduce, reduce, out, in, COUNT, type, op, 0, MPI_COMM_WORLD);
    expect_multiples(in, world_rank == 0 ? world_size : 0);
    COLLECTIVE(form, Scan, scan, out, in, COUNT, type, op, MPI_COMM_WORLD);
    expect_multiples(in, world_rank + 1);
    COLLECTIVE(form, Allreduce, allreduce, out, in, COUNT, type, op, MPI_COMM_WORLD);
    expect_multiples(in, world_size);
}

/* Arguments: "backward" for a negative extent, in place of a shifted type. */
REPRODUCER(reduce_type_bounds)
{
    first = has_argument("backward") ? 0 : FAR;
    step = has_argument("backward") ? -1 : 1;
    MPI_Datatype shifted;
    MPI_Type_create_indexed_block(1, 1, (int[]){(int)first}, MPI_INT, &shifted);
    MPI_Op op;
    MPI_Op_create(add, 1, &op);
    reach_defect();
    for (enum form form = BLOCKING; form < FORM_COUNT; form++)
        reduce_everywhere(form, resized(shifted, step * (MPI_Aint)sizeof(int)), op);
}
