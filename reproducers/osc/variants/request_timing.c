/* SPDX-License-Identifier: BSD-3-Clause */
/* When a request-based put or get may return, and when its request may complete. */
#include "reproducers/osc/lib/windows.h"

enum {
    LENGTH = 8
};

/* A file, because MPI must not be called. Both ranks must see the same working directory. */
static void name_sign(char *sign, size_t size)
{
    long process = getpid();
    MUST(MPI_Bcast(&process, 1, MPI_LONG, 0, MPI_COMM_WORLD));
    snprintf(sign, size, "posted-%ld", process);
}

static void post_and_tell(const struct exposed *exposed, int count, const char *sign)
{
    long *values = scratch((size_t)count, sizeof *values);
    MPI_Request *requests = scratch((size_t)count, sizeof(MPI_Request));
    for (int i = 0; i < count; i++) {
        MPI_Aint at = exposed->start[1] + i * (MPI_Aint)sizeof(long);
        values[i] = -i;
        if (i % 2)
            MUST(MPI_Rput(&values[i], 1, MPI_LONG, 1, at, 1, MPI_LONG, exposed->win, &requests[i]));
        else
            MUST(MPI_Rget(&values[i], 1, MPI_LONG, 1, at, 1, MPI_LONG, exposed->win, &requests[i]));
    }
    FILE *file = fopen(sign, "w");
    if (!file || fclose(file) != 0)
        give_up("cannot write in the working directory");
    MUST(MPI_Waitall(count, requests, MPI_STATUSES_IGNORE));
    for (int i = 0; i < count; i += 2)
        EXPECT_EQUAL(values[i], i);
}

/* MPI_Rput and MPI_Rget return although the target makes no MPI call until they have. Argument:
 * how many. */
REPRODUCER(posting_is_local)
{
    char sign[64];
    long first;
    int count = (int)number_argument(0, 200);
    need_ranks(2);
    struct exposed exposed = expose(MPI_COMM_WORLD, MPI_WIN_FLAVOR_CREATE,
                                    count * (MPI_Aint)sizeof(long), MPI_INFO_NULL);
    long *memory = exposed.memory;
    for (int i = 0; i < count; i++)
        memory[i] = i;
    name_sign(sign, sizeof sign);
    settle(exposed.win);
    MUST(MPI_Win_lock_all(0, exposed.win));
    MUST(MPI_Get(&first, 1, MPI_LONG, !world_rank, 0, 1, MPI_LONG, exposed.win));
    MUST(MPI_Win_flush_all(exposed.win));
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    reach_defect();
    if (world_rank == 0) {
        usleep(100000); /* for the target to leave the barrier */
        post_and_tell(&exposed, count, sign);
    }
    while (world_rank == 1 && remove(sign) != 0)
        usleep(1000);
    MUST(MPI_Win_unlock_all(exposed.win));
    settle(exposed.win);
    for (int i = 1; world_rank == 1 && i < count; i += 2)
        EXPECT_EQUAL(memory[i], -i);
    withdraw(&exposed);
}

static void start_fetch(int round, long *got, MPI_Aint at, MPI_Win win, MPI_Request *request)
{
    static const long zeroes[LENGTH];
    static MPI_Datatype wrapped;
    if (!wrapped) {
        MPI_Type_contiguous(LENGTH, MPI_LONG, &wrapped);
        MPI_Type_commit(&wrapped);
    }
    if (round % 8 < 4)
        MUST(MPI_Rget(got, LENGTH, MPI_LONG, 1, at, LENGTH, MPI_LONG, win, request));
    else if (round % 8 < 6)
        MUST(MPI_Rget(got, 1, wrapped, 1, at, 1, wrapped, win, request));
    else
        MUST(MPI_Rget_accumulate(zeroes, LENGTH, MPI_LONG, got, LENGTH, MPI_LONG, 1, at, LENGTH,
                                 MPI_LONG, round % 16 < 8 ? MPI_NO_OP : MPI_SUM, win, request));
}

static void fetch_in_rounds(const struct exposed *exposed)
{
    MUST(MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, exposed->win));
    for (int round = 0; round < 200; round++) {
        long got[LENGTH] = {0};
        MPI_Request request;
        start_fetch(round, got, exposed->start[1], exposed->win, &request);
        if (round % 2)
            usleep(2000); /* other work */
        MUST(MPI_Wait(&request, MPI_STATUS_IGNORE));
        expect(got[LENGTH - 1] == LENGTH, "request %d was complete before its data came", round);
        MUST(MPI_Win_flush(1, exposed->win));
    }
    MUST(MPI_Win_unlock(1, exposed->win));
}

/* When the request of a fetch is complete, the data is in the buffer. Arguments: flavors. */
REPRODUCER(fetch_is_complete)
{
    need_ranks(2);
    for (int flavor = 0; (flavor = next_flavor(flavor));) {
        struct exposed exposed =
            expose(MPI_COMM_WORLD, flavor, LENGTH * sizeof(long), MPI_INFO_NULL);
        for (int i = 0; i < LENGTH; i++)
            ((long *)exposed.memory)[i] = i + 1;
        settle(exposed.win);
        reach_defect();
        if (world_rank == 0)
            fetch_in_rounds(&exposed);
        MUST(MPI_Barrier(MPI_COMM_WORLD));
        withdraw(&exposed);
    }
}
