/* SPDX-License-Identifier: BSD-3-Clause */
/* What dynamic windows cost to make, and what accumulates on them cost, on calls that stock gets
 * right. Each is measured at a usual size and at ten times that. The target is rank 1, or rank 0 if
 * that is alone. */
#include "bench/timing.h"

enum {
    USUAL_WINDOWS = 20, /* stock 5.0 crashes once it has made a few hundred */
    USUAL_REGIONS = 3,  /* and 4.1 holds 32 */
    USUAL_BYTES = 65536,
    BATCHES = 10
};

static int rank, target, word_count;
static char **words;
static double origin[2UL * 10 * USUAL_BYTES / sizeof(double)],
    memory[sizeof origin / sizeof *origin];

struct access {
    MPI_Win win;
    MPI_Aint at;
    int count;
    MPI_Datatype origin_type, target_type;
    MPI_Op op;
};

static void time_step(const char *what, int size, int steps, void (*step)(void *), void *context)
{
    char name[64];
    snprintf(name, sizeof name, "%s_%d", what, size);
    if (wanted(name, word_count, words))
        measure(name, BATCHES, steps, step, context);
}

static struct access open_window(void *base, MPI_Aint size)
{
    struct access access = {0};
    MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &access.win);
    MPI_Win_attach(access.win, base, size);
    MPI_Get_address(base, &access.at);
    MPI_Bcast(&access.at, 1, MPI_AINT, target, MPI_COMM_WORLD);
    return access;
}

static void close_window(struct access *access, void *base)
{
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_detach(access->win, base);
    MPI_Win_free(&access->win);
}

static void create_and_free(void *unused)
{
    MPI_Win win;
    (void)unused;
    MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_free(&win);
}

static void time_creation(int windows)
{
    struct access live[10 * USUAL_WINDOWS];
    for (int i = 0; i < windows; i++)
        live[i] = open_window(&memory[i], sizeof *memory);
    time_step("create_beside", windows, 3, create_and_free, NULL);
    for (int i = 0; i < windows; i++)
        close_window(&live[i], &memory[i]);
}

/* The detach makes the origin look its region up anew each time. */
static void attach_get_detach(void *context)
{
    const struct access *access = context;
    if (rank == target)
        MPI_Win_attach(access->win, origin, sizeof *origin);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) {
        MPI_Get(origin, 1, MPI_DOUBLE, target, access->at, 1, MPI_DOUBLE, access->win);
        MPI_Win_flush(target, access->win);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == target)
        MPI_Win_detach(access->win, origin);
}

static void time_turnover(int regions)
{
    struct access access = open_window(memory, sizeof *memory);
    for (size_t i = 1; i < (size_t)regions; i++)
        MPI_Win_attach(access.win, &memory[1024 * i], sizeof *memory);
    MPI_Win_lock_all(0, access.win);
    time_step("turnover_beside", regions, 20, attach_get_detach, &access);
    MPI_Win_unlock_all(access.win);
    for (size_t i = 1; i < (size_t)regions; i++)
        MPI_Win_detach(access.win, &memory[1024 * i]);
    close_window(&access, memory);
}

static void accumulate(void *context)
{
    const struct access *access = context;
    if (rank != 0)
        return;
    MPI_Accumulate(origin, access->count, access->origin_type, target, access->at, access->count,
                   access->target_type, access->op, access->win);
    MPI_Win_flush(target, access->win);
}

static void time_accumulates(int bytes)
{
    int count = bytes / (int)sizeof(double);
    MPI_Datatype row, column;
    MPI_Type_contiguous(count, MPI_DOUBLE, &row);
    MPI_Type_vector(count, 1, 2, MPI_DOUBLE, &column);
    MPI_Type_commit(&row);
    MPI_Type_commit(&column);
    struct access plain = open_window(memory, sizeof memory);
    const struct {
        const char *name;
        int count;
        MPI_Datatype origin_type, target_type;
        MPI_Op op;
    } kinds[] = {{"sum", count, MPI_DOUBLE, MPI_DOUBLE, MPI_SUM},
                 {"maxloc", count, MPI_2INT, MPI_2INT, MPI_MAXLOC},
                 {"sum_from_column", 1, column, row, MPI_SUM},
                 {"sum_to_column", 1, row, column, MPI_SUM}};
    MPI_Win_lock_all(0, plain.win);
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        time_step(kinds[i].name, bytes, 2, accumulate,
                  &(struct access){plain.win, plain.at, kinds[i].count, kinds[i].origin_type,
                                   kinds[i].target_type, kinds[i].op});
    MPI_Win_unlock_all(plain.win);
    close_window(&plain, memory);
    MPI_Type_free(&row);
    MPI_Type_free(&column);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &target);
    target = target > 1;
    word_count = argc;
    words = argv;
    for (int scale = 1; scale <= 10; scale *= 10) {
        time_creation(scale * USUAL_WINDOWS);
        time_turnover(scale * USUAL_REGIONS);
        time_accumulates(scale * USUAL_BYTES);
    }
    MPI_Finalize();
    return 0;
}
