/* SPDX-License-Identifier: BSD-3-Clause */
/* World rank 1 takes no part and passes a count of 0. Later collectives must still meet. */
#include "reproducers/coll/lib/forms.h"

REPRODUCER(inter_idle_rank_tags)
{
    MPI_Comm inter = split_intercomm(2);
    int root = first_as_root(2), count = root == MPI_PROC_NULL ? 0 : 1, others = world_size - 2;
    reach_defect();
    for (enum form form = NONBLOCKING; form < FORM_COUNT; form++) {
        int value = world_rank == 0 ? 7 : 0, sum = 0, one = 1, peers = 0;
        COLLECTIVE(form, Bcast, bcast, &value, count, MPI_INT, root, inter);
        COLLECTIVE(form, Reduce, reduce, &value, &sum, count, MPI_INT, MPI_SUM, root, inter);
        EXPECT_EQUAL(sum, world_rank == 0 ? 7 * others : 0);
        COLLECTIVE(form, Allreduce, allreduce, &one, &peers, 1, MPI_INT, MPI_SUM, inter);
        EXPECT_EQUAL(peers, world_rank < 2 ? others : 2);
    }
}
