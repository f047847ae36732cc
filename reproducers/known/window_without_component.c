/* SPDX-License-Identifier: BSD-3-Clause */
/* A window can be made on any intracommunicator. On 4.1 only osc/pt2pt and osc/ucx work over TCP,
 * and some sites exclude both. */
#include "reproducers/harness.h"

REPRODUCER(window_without_component)
{
    int cell = -1, next = (world_rank + 1) % world_size;
    MPI_Win win;
    need_ranks(2);
    reach_defect();
    MUST(MPI_Win_create(&cell, sizeof cell, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win));
    MUST(MPI_Win_fence(0, win));
    MUST(MPI_Put(&next, 1, MPI_INT, next, 0, 1, MPI_INT, win));
    MUST(MPI_Win_fence(0, win));
    EXPECT_EQUAL(cell, world_rank);
    MUST(MPI_Win_free(&win));
}
