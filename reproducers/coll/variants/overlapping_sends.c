/* SPDX-License-Identifier: BSD-3-Clause */
/* What is only sent may overlap: two blocks, or two entries of one type, may name the same byte. */
#include "reproducers/coll/lib/forms.h"

REPRODUCER(overlapping_sends)
{
    enum {
        WINDOW = 3
    };
    need_ranks(4);
    int window[WINDOW] = {0};
    reach_defect();
    MUST(MPI_Scatter(ints_from(0, world_size + WINDOW), 1,
                     resized(contiguous_ints(WINDOW), sizeof(int)), window, WINDOW, MPI_INT, 1,
                     MPI_COMM_WORLD));
    expect_ints_from(window, world_rank, WINDOW);

    /* Rank 2 sends its first int three times, and passes on rank 3's block. */
    MPI_Datatype repeated;
    MPI_Type_create_hvector(WINDOW, 1, world_rank == 2 ? 0 : sizeof(int), MPI_INT, &repeated);
    MPI_Type_commit(&repeated);
    int *all = ints_from(-99, WINDOW * world_size);
    MUST(MPI_Gather(window, 1, repeated, all, WINDOW, MPI_INT, 0, MPI_COMM_WORLD));
    for (int i = 0; world_rank == 0 && i < WINDOW * world_size; i++)
        EXPECT_EQUAL(all[i], i / WINDOW == 2 ? 2 : i / WINDOW + i % WINDOW);
}

static void add(void *left, void *right, int *count, MPI_Datatype *type)
{
    MPI_Aint start, extent;
    MPI_Type_get_extent(*type, &start, &extent);
    for (MPI_Aint at = 0, i = 0; i < *count; i++, at += extent / (MPI_Aint)sizeof(int))
        ((int *)right)[at] += ((int *)left)[at];
}

/* Rank 0 puts the same int into every rank's sum, by an extent of 0. */
REPRODUCER(reduce_one_value_for_all)
{
    MPI_Op sum;
    MPI_Op_create(add, 1, &sum);
    MPI_Datatype type = resized(MPI_INT, world_rank ? sizeof(int) : 0);
    reach_defect();
    for (enum form form = BLOCKING; form < FORM_COUNT; form++) {
        int result = -1;
        COLLECTIVE(form, Reduce_scatter_block, reduce_scatter_block, ints_from(100, world_size),
                   &result, 1, type, sum, MPI_COMM_WORLD);
        EXPECT_EQUAL(result, 100 * world_size + (world_size - 1) * world_rank);
    }
}
