/* SPDX-License-Identifier: BSD-3-Clause */
/* Ranks must agree on a type signature, not on how they describe it or where its data lies. */
#include "reproducers/coll/lib/forms.h"

/* The root sends one large element, and the others receive plain ints. */
static void broadcast_one_element(enum form form)
{
    int count = 1 << 18, *data = ints_from(world_rank ? -count : 0, count);
    COLLECTIVE(form, Bcast, bcast, data, world_rank ? count : 1,
               world_rank ? MPI_INT : contiguous_ints(count), 0, MPI_COMM_WORLD);
    expect_ints_from(data, 0, count);
}

/* Each rank sends its share as one element of a type of its own. */
static void gather_unequal_elements(enum form form)
{
    int *counts = ints_from(0, world_size), *offsets = ints_from(0, world_size), total = 0;
    for (int rank = 0; rank < world_size; rank++) {
        counts[rank] = 2 << 2 * (rank % 4);
        offsets[rank] = total;
        total += counts[rank];
    }
    int *all = ints_from(-total, total), own = counts[world_rank];
    COLLECTIVE(form, Allgatherv, allgatherv, ints_from(offsets[world_rank], own), 1,
               contiguous_ints(own), all, counts, offsets, MPI_INT, MPI_COMM_WORLD);
    expect_ints_from(all, 0, total);
}

/* Plain ints become the columns of a matrix, and the root scatters them again. */
static void transpose(enum form form)
{
    enum {
        ROWS = 3
    };
    int own[ROWS], back[ROWS] = {0}, *matrix = ints_from(-1000, ROWS * world_size);
    for (int row = 0; row < ROWS; row++)
        own[row] = row * world_size + world_rank;
    MPI_Datatype column = column_type(ROWS, world_size);
    COLLECTIVE(form, Allgather, allgather, own, ROWS, MPI_INT, matrix, 1, column, MPI_COMM_WORLD);
    expect_ints_from(matrix, 0, ROWS * world_size);
    COLLECTIVE(form, Scatter, scatter, matrix, 1, column, back, ROWS, MPI_INT, 1, MPI_COMM_WORLD);
    for (int row = 0; row < ROWS; row++)
        EXPECT_EQUAL(back[row], own[row]);
}

/* Arguments: any of bcast, allgatherv and columns. */
REPRODUCER(coll_mixed_types)
{
    need_ranks(2);
    reach_defect();
    for (enum form form = BLOCKING; form < FORM_COUNT; form++) {
        if (has_argument("bcast"))
            broadcast_one_element(form);
        if (has_argument("allgatherv"))
            gather_unequal_elements(form);
        if (has_argument("columns"))
            transpose(form);
    }
}
