/* SPDX-License-Identifier: BSD-3-Clause */
/* An all-to-all may lay out its two buffers differently. On 4.1,
 * ompi_coll_base_alltoall_intra_bruck copies the data in the send layout and reads it in the
 * receive layout. */
#include "reproducers/coll/lib/forms.h"

enum {
    BLOCK = 600000 /* ints; only a rules file or a parameter chooses Bruck's for so many */
};

REPRODUCER(large_bruck)
{
    need_ranks(2);
    int total = BLOCK * world_size, *out = ints_from(0, 2 * total), *in = ints_from(0, 2 * total);
    long wrong = 0;
    reach_defect();
    MUST(MPI_Alltoall(out, BLOCK, resized(MPI_INT, 2 * sizeof(int)), in, BLOCK, MPI_INT,
                      MPI_COMM_WORLD));
    for (int i = 0; i < total; i++)
        wrong += in[i] != 2 * (world_rank * BLOCK + i % BLOCK);
    EXPECT_EQUAL(wrong, 0);
}
