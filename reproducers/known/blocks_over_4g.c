/* SPDX-License-Identifier: BSD-3-Clause */
/* A datatype may have any number of blocks. opal_datatype_add merges a repeated vector into one
 * run, and keeps the number of its blocks in 32 bits. No data is moved here. */
#include "reproducers/known/lib/workaround.h"

enum {
    BLOCKS = 2000000000,
    COPIES = 4
};

/* The copies of the vector follow one another, perhaps with a byte between them. */
static bool has_all_items(MPI_Aint gap)
{
    MPI_Datatype vector, spaced, all;
    MPI_Status status;
    MPI_Count items;
    MUST(MPI_Type_vector(BLOCKS, 1, 2, MPI_CHAR, &vector));
    MUST(MPI_Type_create_resized(vector, 0, 2 * (MPI_Aint)BLOCKS + gap, &spaced));
    MUST(MPI_Type_contiguous(COPIES, spaced, &all));
    MUST(MPI_Type_commit(&all));
    MUST(MPI_Status_set_elements_x(&status, MPI_CHAR, (MPI_Count)COPIES * BLOCKS));
    MUST(MPI_Get_elements_x(&status, all, &items));
    return items == (MPI_Count)COPIES * BLOCKS;
}

REPRODUCER(blocks_over_4g)
{
    expect_workaround(has_all_items(1));
    reach_defect();
    expect(has_all_items(0), "the datatype has lost blocks");
}
