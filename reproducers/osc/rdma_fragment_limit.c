/* SPDX-License-Identifier: BSD-3-Clause */
/* Any number of transfers may be pending on a window. Without RDMA, osc/rdma takes one of btl/sm's
 * fragments for each block. A rank that has used its own up must put off its answer to a peer's
 * atomic operation, and that peer waits for ever.
 *
 * Arguments: with "injected", pause_injector.c refuses the first fragment for each answer. */
#include "reproducers/coll/lib/forms.h"
#include "reproducers/osc/lib/windows.h"

enum {
    BLOCKS = 2000,
    ACCUMULATES = 20,
    ROUNDS = 10
};

/* Ranks 0 and 1 share a host, and the others are elsewhere. */
REPRODUCER(rdma_fragment_limit)
{
    int *cells = ints_from(0, 2 * BLOCKS), *fetched = ints_from(0, BLOCKS), one = 1;
    MPI_Datatype every_other = column_type(BLOCKS, 2);
    MPI_Win win;
    need_ranks(3);
    MUST(MPI_Win_create(cells, sizeof(int) * 2 * BLOCKS, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD,
                        &win));
    MUST(MPI_Win_lock_all(0, win));
    int rounds = has_argument("injected") ? 1 : ROUNDS;
    if (has_argument("injected") && world_rank == 0)
        ((void (*)(void))injector_function("refuse_answers"))();
    reach_defect();
    for (int round = 0; round < rounds; round++) {
        MUST(MPI_Barrier(MPI_COMM_WORLD));
        if (world_rank == 0)
            MUST(MPI_Get(fetched, BLOCKS, MPI_INT, 1, 0, 1, every_other, win));
        for (int i = 0; world_rank == 1 && i < ACCUMULATES; i++)
            MUST(MPI_Accumulate(&one, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_SUM, win));
        MUST(MPI_Win_flush_all(win));
    }
    MUST(MPI_Win_unlock_all(win));
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    if (world_rank == 0) {
        EXPECT_EQUAL(fetched[BLOCKS - 1], 2 * (BLOCKS - 1));
        EXPECT_EQUAL(cells[0], rounds * ACCUMULATES);
    }
    MUST(MPI_Win_free(&win));
}
