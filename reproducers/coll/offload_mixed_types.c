/* SPDX-License-Identifier: BSD-3-Clause */
/* The ranks of a broadcast may name different datatypes of one signature. coll/ucc declines a
 * derived datatype, and each rank decides by its own. */
#include "reproducers/known/lib/workaround.h"

static bool broadcasts(int count, MPI_Datatype type)
{
    int pair[2] = {world_rank, world_rank + 1};
    MUST(MPI_Bcast(pair, count, type, 0, MPI_COMM_WORLD));
    return pair[0] == 0 && pair[1] == 1;
}

REPRODUCER(offload_mixed_types)
{
    MPI_Datatype two_ints = contiguous_ints(2);
    need_ranks(2);
    expect_workaround(broadcasts(2, MPI_INT));
    expect_workaround(broadcasts(1, two_ints));
    reach_defect();
    expect(world_rank == 0 ? broadcasts(2, MPI_INT) : broadcasts(1, two_ints), "the data differs");
    MUST(MPI_Barrier(MPI_COMM_WORLD));
}
