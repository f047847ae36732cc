/* SPDX-License-Identifier: BSD-3-Clause */
/* An accumulate is right whatever osc/ucx's parameters say. One of several blocks leaves UCX work
 * to do in the callback from which stock goes on with it. */
#include "reproducers/coll/lib/forms.h"

enum {
    ITEMS = 4
};

REPRODUCER(ucx_nonblocking_accumulate)
{
    int *cells = scratch(ITEMS, 2 * sizeof(int)), *terms = ints_from(1, ITEMS);
    MPI_Datatype every_other = column_type(ITEMS, 2);
    MPI_Win win;
    need_ranks(2);
    MUST(MPI_Win_create(cells, sizeof(int) * 2 * ITEMS, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD,
                        &win));
    MUST(MPI_Win_fence(0, win));
    reach_defect();
    MUST(MPI_Accumulate(terms, ITEMS, MPI_INT, (world_rank + 1) % world_size, 0, 1, every_other,
                        MPI_SUM, win));
    MUST(MPI_Win_fence(0, win));
    for (int i = 0; i < 2 * ITEMS; i++)
        EXPECT_EQUAL(cells[i], i % 2 ? 0 : terms[i / 2]);
    MUST(MPI_Win_free(&win));
}
