/* SPDX-License-Identifier: BSD-3-Clause */
/* Operands are combined in ascending order of rank, whichever algorithm a rules file asks for. */
#include "reproducers/coll/lib/digits.h"

REPRODUCER(tuned_rules_order)
{
    MPI_Op op;
    int *digits = ints_from(0, world_size), *results = ints_from(0, world_size), ascending = 0;
    int *ones = ints_from(0, world_size), at_root = 0, share = 0;
    need_ranks(3);
    MPI_Op_create(join_digits, 0, &op);
    for (int rank = 0; rank < world_size; rank++) {
        digits[rank] = world_rank + 1;
        ones[rank] = 1;
        ascending = 10 * ascending + rank + 1;
    }
    reach_defect();
    MUST(MPI_Allreduce(digits, results, world_size, MPI_INT, op, MPI_COMM_WORLD));
    for (int i = 0; i < world_size; i++)
        EXPECT_EQUAL(results[i], ascending);
    MUST(MPI_Reduce(digits, &at_root, 1, MPI_INT, op, 1, MPI_COMM_WORLD));
    EXPECT_EQUAL(at_root, world_rank == 1 ? ascending : 0);
    MUST(MPI_Reduce_scatter(digits, &share, ones, MPI_INT, op, MPI_COMM_WORLD));
    EXPECT_EQUAL(share, ascending);
}
