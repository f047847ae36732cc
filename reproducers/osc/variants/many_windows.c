/* SPDX-License-Identifier: BSD-3-Clause */
/* A library may keep a dynamic window for each of its arrays. The argument is how many. */
#include "reproducers/osc/lib/windows.h"

enum {
    MOST_SEGMENTS = 16 /* for each rank, whatever the number of windows */
};

static int count;
static MPI_Win *windows;
static long *cells;

/* Each holds one cell, into which the rank before has put. */
static void make_windows(void)
{
    need_ranks(2);
    count = (int)number_argument(0, 200);
    windows = scratch((size_t)count, sizeof(MPI_Win));
    cells = scratch((size_t)count, sizeof *cells);
    for (int i = 0; i < count; i++) {
        windows[i] = dynamic_window();
        MUST(MPI_Win_attach(windows[i], &cells[i], sizeof *cells));
    }
    MPI_Aint *starts = scratch((size_t)world_size, sizeof *starts), mine = (MPI_Aint)cells;
    MUST(MPI_Allgather(&mine, 1, MPI_AINT, starts, 1, MPI_AINT, MPI_COMM_WORLD));
    int next = (world_rank + 1) % world_size;
    for (int i = count - 1; i >= 0; i--)
        put_long(windows[i], i + 1, next, starts[next] + i * (MPI_Aint)sizeof *cells);
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    for (int i = 0; i < count; i++)
        EXPECT_EQUAL(cells[i], i + 1);
}

static void free_windows(void)
{
    for (int i = 0; i < count; i++)
        MUST(MPI_Win_free(&windows[i]));
}

static int mapped_segments(void)
{
    char line[512];
    int segments = 0;
    FILE *maps = fopen("/proc/self/maps", "r");
    if (!maps)
        give_up("cannot read /proc/self/maps");
    while (fgets(line, sizeof line, maps))
        segments += strstr(line, "/SYSV") || strstr(line, "/dev/shm/");
    fclose(maps);
    return segments;
}

/* A node has 4,096 System V segments by default, and a process 65,530 mappings. */
REPRODUCER(window_segments)
{
    int before = mapped_segments();
    reach_defect();
    for (int round = 0; round < 2; round++) {
        make_windows();
        int added = mapped_segments() - before;
        expect(added <= MOST_SEGMENTS * world_size, "%d windows map %d segments", count, added);
        free_windows();
    }
}

/* Rank 0 detaches from all windows while the rank that used them stays outside MPI. All detaches
 * together are one step for the watchdog, so short waits add up to a hang. The ranks must see the
 * same working directory. */
REPRODUCER(detach_never_waits)
{
    char sign[64];
    reach_defect();
    make_windows();
    snprintf(sign, sizeof sign, "detached-%lx", (long)address_on(0, cells));
    if (world_rank == 0) {
        for (int i = 0; i < count; i++)
            EXPECT_EQUAL(MPI_Win_detach(windows[i], &cells[i]), MPI_SUCCESS);
        leave_sign(sign);
    } else if (world_rank == world_size - 1) {
        await_sign(sign);
    }
    free_windows();
}
