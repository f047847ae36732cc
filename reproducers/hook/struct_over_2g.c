/* SPDX-License-Identifier: BSD-3-Clause */
/* A datatype's size is the sum of its blocks, even where adjacent ones hold more than INT_MAX items
 * together. No data is moved here. */
#include "reproducers/hook/lib/large_types.h"

REPRODUCER(struct_over_2g)
{
    enum {
        BLOCKS = 5
    };
    int lengths[BLOCKS];
    MPI_Aint offsets[BLOCKS];
    MPI_Datatype types[BLOCKS], all;
    for (int i = 0; i < BLOCKS; i++) {
        lengths[i] = MANY;
        offsets[i] = (MPI_Aint)i * MANY;
        types[i] = MPI_CHAR;
    }
    reach_defect();
    for (int count = 2; count <= BLOCKS; count++) {
        MUST(MPI_Type_create_struct(count, lengths, offsets, types, &all));
        expect_layout(all, (MPI_Count)count * MANY, 0, (MPI_Count)count * MANY);
    }
}
