/* SPDX-License-Identifier: BSD-3-Clause */
/* What one-sided calls cost beside many live windows or pending requests. */
#include "bench/memory.h"
#include "bench/timing.h"

#include <unistd.h>

enum {
    FEW = 200,
    MANY = 10 * FEW,
    POSTED = 250 /* stock's osc/ucx crashes with more on 5.0 */
};

static int rank;
static MPI_Win windows[MANY];
static long cells[MANY];

static void report_for(const char *what, int count, double value, const char *unit)
{
    char name[64];
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    snprintf(name, sizeof name, "%s_of_%d", what, count);
    report(name, value, unit);
}

static void lock_oldest(void *context)
{
    (void)context;
    MPI_Win_lock(MPI_LOCK_SHARED, rank, 0, windows[0]);
    MPI_Win_unlock(rank, windows[0]);
}

static void make_dynamic_windows(void)
{
    int made = 0;
    for (int count = FEW; count <= MANY; count *= 10) {
        int new = count - made;
        double before = kibibytes_of("VmRSS:"), start = MPI_Wtime();
        for (; made < count; made++) {
            MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &windows[made]);
            MPI_Win_attach(windows[made], &cells[made], sizeof *cells);
        }
        report_for("make_one", count, (MPI_Wtime() - start) / new * 1e6, "us");
        report_for("memory_of_one", count, (kibibytes_of("VmRSS:") - before) / new * 1024, "B");
        char name[64];
        snprintf(name, sizeof name, "lock_one_of_%d", count);
        measure(name, 20, 1000, lock_oldest, NULL);
    }
    while (made > 0)
        MPI_Win_free(&windows[--made]);
}

/* The target is outside MPI meanwhile. */
static void post_requests(void)
{
    static MPI_Request requests[POSTED];
    MPI_Win win;
    double took = 0;
    MPI_Win_create(cells, sizeof cells, sizeof *cells, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_lock_all(0, win);
    MPI_Put(&cells[MANY - 1], 1, MPI_LONG, !rank, POSTED, 1, MPI_LONG, win);
    MPI_Win_flush_all(win);
    MPI_Barrier(MPI_COMM_WORLD);
    usleep(rank == 0 ? 100000 : 500000);
    if (rank == 0) {
        double start = MPI_Wtime();
        for (int i = 0; i < POSTED; i++)
            MPI_Rput(&cells[i], 1, MPI_LONG, 1, i, 1, MPI_LONG, win, &requests[i]);
        took = MPI_Wtime() - start;
        MPI_Waitall(POSTED, requests, MPI_STATUSES_IGNORE);
    }
    MPI_Win_unlock_all(win);
    report_for("post_one", POSTED, took / POSTED * 1e9, "ns");
    MPI_Win_free(&win);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (wanted("windows", argc, argv))
        make_dynamic_windows();
    if (wanted("requests", argc, argv))
        post_requests();
    MPI_Finalize();
    return 0;
}
