/* SPDX-License-Identifier: BSD-3-Clause */
#include "reproducers/osc/lib/exchange.h"

static void load_from_each(MPI_Win win, int ranks)
{
    for (int rank = MPI_PROC_NULL; rank < ranks; rank = rank < 0 ? 0 : rank + 1) {
        const int *cells;
        MPI_Aint size;
        int unit;
        MUST(MPI_Win_shared_query(win, rank, &size, &unit, &cells));
        EXPECT_EQUAL(size, (ranks + 1) * sizeof *cells);
        EXPECT_EQUAL(cells[ranks - 1], ranks);
    }
}

void exchange_on(MPI_Comm comm)
{
    int rank, ranks;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    const MPI_Aint cell = sizeof(int);
    const int number = rank + 1;
    for (int flavor = 0; (flavor = next_flavor(flavor));) {
        struct exposed exposed = expose(comm, flavor, (ranks + 1) * cell, MPI_INFO_NULL);
        MUST(MPI_Win_fence(0, exposed.win));
        for (int to = 0; to < ranks; to++)
            MUST(MPI_Put(&number, 1, MPI_INT, to, exposed.start[to] + rank * cell, 1, MPI_INT,
                         exposed.win));
        MUST(MPI_Win_fence(MPI_MODE_NOSUCCEED, exposed.win));
        for (int to = 0; to < ranks; to++) {
            MUST(MPI_Win_lock(MPI_LOCK_EXCLUSIVE, to, 0, exposed.win));
            MUST(MPI_Accumulate(&number, 1, MPI_INT, to, exposed.start[to] + ranks * cell, 1,
                                MPI_INT, MPI_SUM, exposed.win));
            MUST(MPI_Win_unlock(to, exposed.win));
        }
        MUST(MPI_Barrier(comm));
        const int *cells = exposed.memory;
        for (int from = 0; from < ranks; from++)
            EXPECT_EQUAL(cells[from], from + 1);
        EXPECT_EQUAL(cells[ranks], ranks * (ranks + 1) / 2);
        if (flavor == MPI_WIN_FLAVOR_SHARED)
            load_from_each(exposed.win, ranks);
        withdraw(&exposed);
    }
}
