/* SPDX-License-Identifier: BSD-3-Clause */
/* Operands are combined in ascending order of rank, whichever algorithm a parameter asks for. */
#include "reproducers/coll/lib/digits.h"

REPRODUCER(forced_reduce_order)
{
    MPI_Op op;
    MPI_Op_create(join_digits, 0, &op);
    int *digits = ints_from(0, world_size), *ones = ints_from(0, world_size), ascending = 0;
    int *results = ints_from(0, world_size), last = world_size - 1;
    for (int rank = 0; rank < world_size; rank++) {
        digits[rank] = world_rank + 1;
        ones[rank] = 1;
        ascending = 10 * ascending + rank + 1;
    }
    reach_defect();
    for (enum form form = BLOCKING; form < FORM_COUNT; form++) {
        int at_root = 0, share = 0;
        COLLECTIVE(form, Reduce, reduce, digits, &at_root, 1, MPI_INT, op, last, MPI_COMM_WORLD);
        EXPECT_EQUAL(at_root, world_rank == last ? ascending : 0);
        COLLECTIVE(form, Allreduce, allreduce, digits, results, world_size, MPI_INT, op,
                   MPI_COMM_WORLD);
        EXPECT_EQUAL(results[world_rank], ascending);
        COLLECTIVE(form, Reduce_scatter, reduce_scatter, digits, &share, ones, MPI_INT, op,
                   MPI_COMM_WORLD);
        EXPECT_EQUAL(share, ascending);
    }
}
