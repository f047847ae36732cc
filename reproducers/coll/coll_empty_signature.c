/* SPDX-License-Identifier: BSD-3-Clause */
/* No ints, and one element of an empty type, are the same signature. Such a call moves nothing,
 * and must not disturb the next. */
#include "reproducers/coll/lib/forms.h"

static void move_one_way_and_back(enum form form, int *out, int *in, int count, MPI_Datatype type)
{
    int last = world_size - 1, *all = scratch((size_t)world_size, sizeof *all);
    COLLECTIVE(form, Bcast, bcast, out, count, type, 0, MPI_COMM_WORLD);
    COLLECTIVE(form, Gather, gather, out, count, type, all, count, type, last, MPI_COMM_WORLD);
    COLLECTIVE(form, Scatter, scatter, all, count, type, in, count, type, last, MPI_COMM_WORLD);
    COLLECTIVE(form, Allgather, allgather, in, count, type, all, count, type, MPI_COMM_WORLD);
    *in = all[last];
}

REPRODUCER(coll_empty_signature)
{
    reach_defect();
    for (enum form form = BLOCKING; form < FORM_COUNT; form++) {
        int out = world_rank ? -1 : 5, in = -1;
        move_one_way_and_back(form, &out, &in, world_rank ? 0 : 1,
                              world_rank ? MPI_INT : contiguous_ints(0));
        move_one_way_and_back(form, &out, &in, 1, MPI_INT);
        EXPECT_EQUAL(in, 5);
    }
}
