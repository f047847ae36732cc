/* SPDX-License-Identifier: BSD-3-Clause */
/* Any number of request-based operations may be pending, and a buffer belongs to the program again
 * once its request is complete. Arguments: flavors. */
#include "reproducers/osc/lib/windows.h"

enum {
    COUNT = 1000,
    LARGE = 1 << 16
};

static void many(const struct exposed *exposed, int *values, bool is_put)
{
    static MPI_Request requests[COUNT];
    for (int i = 0; i < COUNT; i++) {
        MPI_Aint at = exposed->start[1] + i * (MPI_Aint)sizeof(int);
        values[i] = is_put ? i + 1 : 0;
        if (is_put)
            MUST(MPI_Rput(&values[i], 1, MPI_INT, 1, at, 1, MPI_INT, exposed->win, &requests[i]));
        else
            MUST(MPI_Rget(&values[i], 1, MPI_INT, 1, at, 1, MPI_INT, exposed->win, &requests[i]));
    }
    MUST(MPI_Waitall(COUNT, requests, MPI_STATUSES_IGNORE));
    for (int i = 0; i < COUNT; i++)
        EXPECT_EQUAL(values[i], i + 1);
    MUST(MPI_Win_flush(1, exposed->win));
}

static void replace_and_fetch(const struct exposed *exposed, int *values)
{
    MPI_Request request;
    for (int i = 0; i < LARGE; i++)
        values[i] = -i;
    MUST(MPI_Raccumulate(values, LARGE, MPI_INT, 1, exposed->start[1], LARGE, MPI_INT, MPI_REPLACE,
                         exposed->win, &request));
    MUST(MPI_Wait(&request, MPI_STATUS_IGNORE));
    memset(values, 0, LARGE * sizeof *values);
    MUST(MPI_Rget_accumulate(NULL, 0, MPI_INT, values, LARGE, MPI_INT, 1, exposed->start[1], LARGE,
                             MPI_INT, MPI_NO_OP, exposed->win, &request));
    MUST(MPI_Wait(&request, MPI_STATUS_IGNORE));
    for (int i = LARGE; i-- > 0;)
        EXPECT_EQUAL(values[i], -i);
}

REPRODUCER(ucx_requests)
{
    need_ranks(2);
    int *values = scratch(LARGE, sizeof *values);
    for (int flavor = 0; (flavor = next_flavor(flavor));) {
        struct exposed exposed = expose(MPI_COMM_WORLD, flavor, LARGE * sizeof(int), MPI_INFO_NULL);
        reach_defect();
        if (world_rank == 0) {
            MUST(MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, exposed.win));
            many(&exposed, values, true);
            many(&exposed, values, false);
            replace_and_fetch(&exposed, values);
            MUST(MPI_Win_unlock(1, exposed.win));
        }
        MUST(MPI_Barrier(MPI_COMM_WORLD));
        withdraw(&exposed);
    }
}
