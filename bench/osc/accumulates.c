/* SPDX-License-Identifier: BSD-3-Clause */
/* Rank 0's accumulates of pair and derived types on rank 1's memory, each with its flush, and the
 * memory that large ones take. A measure is named SHAPE_ELEMENTS.
 *
 * FLAVOR names the window: allocated, created or dynamic. With TO_SELF, rank 0 is the target too.
 * LEAVE_OUT lists the shapes that stock gets wrong
 * on this component, so that there is nothing to compare with. */
#include "bench/timing.h"

#include <stdbool.h>
#include <sys/resource.h>

enum {
    WIDEST = 32, /* the bytes that an element takes, with its gap */
    HUGE = 4000000
};

enum layout {
    UNUSED,
    PLAIN,
    WRAPPED, /* a contiguous type */
    STRIDED
};

struct shape {
    const char *name;
    MPI_Datatype element;
    MPI_Op op;
    enum layout origin, target, result;
};

struct side {
    int count;
    MPI_Datatype type;
};

struct step {
    const struct shape *shape;
    struct side origin, target, result;
};

static const struct shape shapes[] = {
    {"sum_wrapped", MPI_DOUBLE, MPI_SUM, WRAPPED, WRAPPED, UNUSED},
    {"sum_strided", MPI_DOUBLE, MPI_SUM, PLAIN, STRIDED, UNUSED},
    {"max_strided", MPI_UNSIGNED, MPI_MAX, STRIDED, STRIDED, UNUSED},
    {"replace_strided", MPI_DOUBLE, MPI_REPLACE, STRIDED, STRIDED, UNUSED},
    {"fetch_sum_strided", MPI_DOUBLE, MPI_SUM, PLAIN, STRIDED, PLAIN},
    {"swap_wrapped", MPI_DOUBLE, MPI_REPLACE, WRAPPED, WRAPPED, WRAPPED},
    {"maxloc_2int", MPI_2INT, MPI_MAXLOC, PLAIN, PLAIN, UNUSED},
    {"maxloc_plain", MPI_DOUBLE_INT, MPI_MAXLOC, PLAIN, PLAIN, UNUSED},
    {"maxloc_scattered", MPI_DOUBLE_INT, MPI_MAXLOC, PLAIN, STRIDED, UNUSED},
    {"maxloc_wrapped", MPI_DOUBLE_INT, MPI_MAXLOC, WRAPPED, WRAPPED, UNUSED},
    {"replace_pairs", MPI_DOUBLE_INT, MPI_REPLACE, PLAIN, STRIDED, UNUSED},
};

static int rank, target;
static MPI_Aint start;
static MPI_Win win;
static char *origin, *result;

static struct side describe(enum layout layout, MPI_Datatype element, int count)
{
    struct side side = {layout == UNUSED ? 0 : count, element};
    if (layout == WRAPPED)
        MPI_Type_contiguous(count, element, &side.type);
    if (layout == STRIDED)
        MPI_Type_vector(count, 1, 2, element, &side.type);
    if (layout > PLAIN) {
        MPI_Type_commit(&side.type);
        side.count = 1;
    }
    return side;
}

static struct step prepare(const struct shape *shape, int count)
{
    return (struct step){shape, describe(shape->origin, shape->element, count),
                         describe(shape->target, shape->element, count),
                         describe(shape->result, shape->element, count)};
}

static void accumulate(void *context)
{
    const struct step *step = context;
    if (rank != 0)
        return;
    if (step->result.count)
        MPI_Get_accumulate(origin, step->origin.count, step->origin.type, result,
                           step->result.count, step->result.type, target, start, step->target.count,
                           step->target.type, step->shape->op, win);
    else
        MPI_Accumulate(origin, step->origin.count, step->origin.type, target, start,
                       step->target.count, step->target.type, step->shape->op, win);
    MPI_Win_flush(target, win);
}

static char *touched(size_t size)
{
    char *memory = malloc(size);
    if (!memory)
        MPI_Abort(MPI_COMM_WORLD, 1);
    return memory ? memset(memory, 1, size) : NULL;
}

static void open_window(int elements)
{
    const char *flavor = getenv("FLAVOR");
    size_t size = (size_t)elements * WIDEST;
    char *memory;
    origin = touched(size);
    result = touched(size);
    target = !getenv("TO_SELF");
    if (flavor && strcmp(flavor, "allocated") == 0) {
        MPI_Win_allocate((MPI_Aint)size, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &win);
    } else if (flavor && strcmp(flavor, "dynamic") == 0) {
        MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &win);
        MPI_Win_attach(win, memory = touched(size), (MPI_Aint)size);
        MPI_Get_address(memory, &start);
        MPI_Bcast(&start, 1, MPI_AINT, target, MPI_COMM_WORLD);
    } else {
        MPI_Win_create(memory = touched(size), (MPI_Aint)size, 1, MPI_INFO_NULL, MPI_COMM_WORLD,
                       &win);
    }
    memset(memory, 1, size);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_lock_all(0, win);
}

static bool is_left_out(const char *name)
{
    char list[512], *rest = list;
    snprintf(list, sizeof list, "%s", getenv("LEAVE_OUT") ? getenv("LEAVE_OUT") : "");
    for (const char *word; (word = strtok_r(rest, " ", &rest));)
        if (strcmp(word, name) == 0)
            return true;
    return false;
}

static void time_shapes(int argc, char **argv)
{
    static const int counts[] = {1, 16, 512, 8192, 81920};
    open_window(counts[4]);
    for (const struct shape *shape = shapes; shape < shapes + sizeof shapes / sizeof *shapes;
         shape++)
        for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
            char name[64];
            snprintf(name, sizeof name, "%s_%d", shape->name, counts[i]);
            struct step step = prepare(shape, counts[i]);
            if (wanted(name, argc, argv) && !is_left_out(name))
                measure(name, counts[i] > 16 ? 5 : 30, counts[i] > 16 ? 1 : 100, accumulate, &step);
        }
}

/* The peak never falls, so it is that of the hungriest shape so far. */
static void weigh_shapes(void)
{
    open_window(HUGE);
    for (int count = HUGE / 10; count <= HUGE; count *= 10) {
        char name[64];
        for (const struct shape *shape = shapes; shape < shapes + sizeof shapes / sizeof *shapes;
             shape++) {
            struct step step = prepare(shape, count);
            snprintf(name, sizeof name, "%s_81920", shape->name);
            if (!is_left_out(name))
                accumulate(&step);
        }
        struct rusage usage;
        MPI_Barrier(MPI_COMM_WORLD);
        getrusage(RUSAGE_SELF, &usage);
        MPI_Allreduce(MPI_IN_PLACE, &usage.ru_maxrss, 1, MPI_LONG, MPI_MAX, MPI_COMM_WORLD);
        snprintf(name, sizeof name, "peak_%d", count);
        report(name, (double)usage.ru_maxrss / 1024, "MiB");
    }
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (argc == 2 && strcmp(argv[1], "peak") == 0)
        weigh_shapes();
    else
        time_shapes(argc, argv);
    MPI_Win_unlock_all(win);
    MPI_Win_free(&win);
    MPI_Finalize();
    return 0;
}
