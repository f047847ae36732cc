/* SPDX-License-Identifier: BSD-3-Clause */
/* On an intercommunicator too, operands are combined in ascending order of rank. */
#include "reproducers/coll/lib/digits.h"

REPRODUCER(inter_reduce_order)
{
    MPI_Comm inter = split_intercomm(1);
    MPI_Op op;
    MPI_Op_create(join_digits, 0, &op);
    int digit = world_rank ? world_rank : 9, ascending = 0;
    for (int rank = 1; rank < world_size; rank++)
        ascending = 10 * ascending + rank;
    reach_defect();
    for (enum form form = BLOCKING; form < FORM_COUNT; form++) {
        int at_root = 0, everywhere = 0;
        COLLECTIVE(form, Reduce, reduce, &digit, &at_root, 1, MPI_INT, op, first_as_root(1), inter);
        COLLECTIVE(form, Allreduce, allreduce, &digit, &everywhere, 1, MPI_INT, op, inter);
        EXPECT_EQUAL(at_root, world_rank ? 0 : ascending);
        EXPECT_EQUAL(everywhere, world_rank ? 9 : ascending);
    }
}
