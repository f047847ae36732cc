/* SPDX-License-Identifier: BSD-3-Clause */
/* A reduction of elements that interleave is right, and calls the operation on many at a time. */
#include "reproducers/coll/lib/forms.h"

enum {
    NUMBERS = 1 << 20
};

static long additions;

static void add_split_complex(void *left, void *right, int *count, MPI_Datatype *type)
{
    (void)type;
    const int *term = left;
    int *sum = right;
    additions++;
    for (int i = 0; i < *count; i++) {
        sum[i] += term[i];
        sum[NUMBERS + i] += term[NUMBERS + i];
    }
}

/* All real parts, then all imaginary parts: the elements are the columns of two rows. With
 * "rooted" it is a reduce, and otherwise an allreduce. */
REPRODUCER(reduce_split_complex)
{
    MPI_Op add;
    MPI_Op_create(add_split_complex, 1, &add);
    MPI_Datatype number = column_type(2, NUMBERS);
    int *terms = ints_from(world_rank, 2 * NUMBERS), *sums = ints_from(0, 2 * NUMBERS), wrong = 0;
    bool rooted = has_argument("rooted");
    reach_defect();
    if (rooted)
        MUST(MPI_Reduce(terms, sums, NUMBERS, number, add, 0, MPI_COMM_WORLD));
    else
        MUST(MPI_Allreduce(terms, sums, NUMBERS, number, add, MPI_COMM_WORLD));
    for (int i = 0; i < 2 * NUMBERS && (!rooted || world_rank == 0); i++)
        wrong += sums[i] != world_size * i + world_size * (world_size - 1) / 2;
    EXPECT_EQUAL(wrong, 0);
    expect(additions < NUMBERS / 100, "the operation was called %ld times", additions);
}
