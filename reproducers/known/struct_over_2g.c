/* SPDX-License-Identifier: BSD-3-Clause */
/* A datatype's size is the sum of its blocks. Stock's ompi_datatype_create_struct merges adjacent
 * blocks of one type, and adds their lengths in an int. No data is moved here. */
#include "reproducers/known/lib/workaround.h"

enum {
    LENGTH = 1500000000
};

static bool has_right_size(MPI_Datatype type, int items)
{
    MPI_Datatype both;
    MPI_Count size;
    MUST(MPI_Type_create_struct(2, (int[]){items, items}, (MPI_Aint[]){0, LENGTH},
                                (MPI_Datatype[]){type, type}, &both));
    MUST(MPI_Type_size_x(both, &size));
    MUST(MPI_Type_free(&both));
    return size == 2 * (MPI_Count)LENGTH;
}

REPRODUCER(struct_over_2g)
{
    MPI_Datatype block;
    MUST(MPI_Type_contiguous(LENGTH, MPI_CHAR, &block));
    expect_workaround(has_right_size(block, 1));
    reach_defect();
    expect(has_right_size(MPI_CHAR, LENGTH), "the size is not the sum of the blocks");
}
