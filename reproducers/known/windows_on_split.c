/* SPDX-License-Identifier: BSD-3-Clause */
/* Disjoint communicators may each create a window at the same time. Stock's osc/rdma names its
 * shared file by host, job and context id, which are the same for the parts of a split. */
#include "reproducers/known/lib/workaround.h"

enum {
    ROUNDS = 30
};

static bool exchanges_ranks(MPI_Comm pair)
{
    int *cell;
    MPI_Win window;
    MUST(MPI_Win_allocate(sizeof *cell, sizeof *cell, MPI_INFO_NULL, pair, &cell, &window));
    *cell = -1;
    MUST(MPI_Win_fence(0, window));
    MUST(MPI_Put(&world_rank, 1, MPI_INT, !(world_rank % 2), 0, 1, MPI_INT, window));
    MUST(MPI_Win_fence(0, window));
    bool is_right = *cell == (world_rank ^ 1);
    MUST(MPI_Win_free(&window));
    return is_right;
}

REPRODUCER(windows_on_split)
{
    MPI_Comm pair;
    if (world_size != 4)
        give_up("windows_on_split needs 4 ranks");
    MUST(MPI_Comm_split(MPI_COMM_WORLD, world_rank / 2, world_rank, &pair));
    for (int turn = 0; turn < 2; turn++)
        expect_workaround(world_rank / 2 != turn || exchanges_ranks(pair));
    reach_defect();
    for (int round = 0; round < ROUNDS; round++) {
        MUST(MPI_Barrier(MPI_COMM_WORLD));
        expect(exchanges_ranks(pair), "the window does not hold what the partner put");
    }
    MUST(MPI_Comm_free(&pair));
}
