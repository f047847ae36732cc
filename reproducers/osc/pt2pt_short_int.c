/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_MAXLOC may accumulate every predefined pair. */
#include "reproducers/harness.h"

struct pairs {
    struct {
        int value, index;
    } of_ints;
    struct {
        short value;
        int index;
    } with_short;
};

static void maximise(MPI_Win win, const void *pair, MPI_Datatype type, MPI_Aint displacement)
{
    if (world_rank == 0)
        MUST(MPI_Accumulate(pair, 1, type, 1, displacement, 1, type, MPI_MAXLOC, win));
    MUST(MPI_Win_fence(0, win));
}

REPRODUCER(pt2pt_short_int)
{
    static struct pairs own, greater = {{1, 7}, {1, 7}};
    MPI_Win win;
    need_ranks(2);
    MUST(MPI_Win_create(&own, sizeof own, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win));
    MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
    MUST(MPI_Win_fence(0, win));
    maximise(win, &greater.of_ints, MPI_2INT, 0);
    expect(world_rank != 1 || own.of_ints.index == 7, "the pair of ints did not arrive");
    reach_defect();
    MUST(MPI_Barrier(MPI_COMM_WORLD)); /* or the target may abort while it still sets up */
    maximise(win, &greater.with_short, MPI_SHORT_INT, sizeof own.of_ints);
    expect(world_rank != 1 || own.with_short.index == 7, "the greater pair did not arrive");
    MUST(MPI_Win_free(&win));
}
