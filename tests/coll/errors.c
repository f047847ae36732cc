/* SPDX-License-Identifier: BSD-3-Clause */
/* An error from below reaches the communicator's handler once, and leaves no request behind. */
#include "reproducers/coll/lib/forms.h"

#include <sys/resource.h>

enum {
    RANKS = 3,
    LONGEST = 1 << 22 /* ints in a block: packing it takes more memory than is left */
};

static struct {
    int calls, class;
    MPI_Comm comm;
} handled;

static void on_error(MPI_Comm *comm, int *code, ...)
{
    handled.calls++;
    handled.comm = *comm;
    MPI_Error_class(*code, &handled.class);
}

struct attempt {
    enum form form;
    MPI_Comm comm;
    int sent, room; /* the ints in each block that is sent, and that is received */
};

static int *out, *in;
static MPI_Datatype spaced;

static MPI_Comm make_intercomm(void)
{
    return split_intercomm(1);
}

static MPI_Comm make_copy(void)
{
    MPI_Comm copy;
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    return copy;
}

/* Each process is its own neighbour on both sides. */
static MPI_Comm make_loop(void)
{
    MPI_Comm loop;
    MPI_Cart_create(MPI_COMM_SELF, 1, (int[]){1}, (int[]){1}, 0, &loop);
    return loop;
}

#define EACH(count) ((int[RANKS]){count, count, count})
#define SPREAD(count) ((int[RANKS]){0, count, 2 * (count)})

static int gatherv(struct attempt a)
{
    int *counts = EACH(a.room), *offsets = SPREAD(a.room);
    return ATTEMPT(a.form, Gatherv, gatherv, out, a.sent, MPI_INT, in, counts, offsets, MPI_INT,
                   first_as_root(1), a.comm);
}

static int allgatherv(struct attempt a)
{
    int room = world_rank ? a.sent : a.room, *counts = EACH(room), *offsets = SPREAD(room);
    return ATTEMPT(a.form, Allgatherv, allgatherv, out, a.sent, MPI_INT, in, counts, offsets,
                   MPI_INT, a.comm);
}

static int reduce_scatter(struct attempt a)
{
    return ATTEMPT(a.form, Reduce_scatter_block, reduce_scatter_block, out, in,
                   world_rank ? a.sent : 2 * a.room, MPI_INT, MPI_SUM, a.comm);
}

/* Ranks 0 and 1 trade, and rank 2 is idle. */
static int alltoall_in_place(struct attempt a)
{
    int counts[RANKS] = {0}, offsets[RANKS] = {0};
    if (world_rank < 2)
        counts[1 - world_rank] = world_rank ? a.sent : a.room;
    return ATTEMPT(a.form, Alltoallv, alltoallv, MPI_IN_PLACE, NULL, NULL, MPI_DATATYPE_NULL, in,
                   counts, offsets, MPI_INT, a.comm);
}

static int neighbors(struct attempt a)
{
    return ATTEMPT(a.form, Neighbor_alltoall, neighbor_alltoall, out, a.sent, MPI_INT, in,
                   world_rank ? a.sent : a.room, MPI_INT, a.comm);
}

static int spaced_scatter(struct attempt a)
{
    return ATTEMPT(a.form, Scatter, scatter, out, a.sent, spaced, in, world_rank ? a.sent : a.room,
                   spaced, 1, a.comm);
}

static void keep_right(void *left, void *right, int *count, MPI_Datatype *type)
{
    (void)left, (void)right, (void)count, (void)type;
}

/* The same ints go into every rank's result, so the operand must be packed. */
static int packed_reduction(struct attempt a)
{
    MPI_Op op;
    MPI_Op_create(keep_right, 0, &op);
    MPI_Datatype ints = contiguous_ints(a.sent), repeated = resized(ints, 0);
    int status = ATTEMPT(a.form, Reduce_scatter_block, reduce_scatter_block, out, in, 1, repeated,
                         op, a.comm);
    MPI_Type_free(&repeated);
    MPI_Type_free(&ints);
    MPI_Op_free(&op);
    return status;
}

struct scenario {
    const char *name;
    MPI_Comm (*make_comm)(void);
    int (*call)(struct attempt);
    enum form first, last;
};

static void expect_outcome(const char *name, struct attempt attempt, int status, int wanted)
{
    int class;
    MPI_Error_class(status, &class);
    expect(class == wanted, "%s in form %d returned class %d, not %d", name, attempt.form, class,
           wanted);
    bool as_wanted = wanted == MPI_SUCCESS ? handled.calls == 0
                                           : handled.calls == 1 && handled.class == wanted &&
                                                 handled.comm == attempt.comm;
    expect(as_wanted, "%s in form %d called the handler %d times, last with class %d", name,
           attempt.form, handled.calls, handled.class);
    handled.calls = 0;
    made_progress();
}

/* A request holds its communicator, whose Fortran handle is reused only once it is destroyed. */
static void free_and_expect_destroyed(const struct scenario *scenario, MPI_Comm comm)
{
    MPI_Fint handle = MPI_Comm_c2f(comm);
    MPI_Comm_free(&comm);
    comm = scenario->make_comm();
    expect(MPI_Comm_c2f(comm) == handle, "%s left a request behind", scenario->name);
    MPI_Comm_free(&comm);
}

static void run_all(const struct scenario *scenarios, size_t count,
                    void (*fail)(const struct scenario *, struct attempt))
{
    if (world_size != RANKS)
        give_up("this takes %d ranks", RANKS);
    out = scratch((size_t)2 * RANKS * LONGEST, sizeof *out);
    in = scratch((size_t)2 * RANKS * LONGEST, sizeof *in);
    spaced = resized(MPI_INT, 2 * sizeof(int));
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(on_error, &handler);
    for (const struct scenario *scenario = scenarios; scenario < scenarios + count; scenario++)
        for (enum form form = scenario->first; form <= scenario->last; form++) {
            struct attempt valid = {form, scenario->make_comm(), 2, 2};
            MPI_Comm_set_errhandler(valid.comm, handler);
            fail(scenario, valid);
            expect_outcome(scenario->name, valid, scenario->call(valid), MPI_SUCCESS);
            free_and_expect_destroyed(scenario, valid.comm);
        }
}

/* World rank 0 has too little room. */
static void truncate_at_first(const struct scenario *scenario, struct attempt attempt)
{
    attempt.room--;
    expect_outcome(scenario->name, attempt, scenario->call(attempt),
                   world_rank ? MPI_SUCCESS : MPI_ERR_TRUNCATE);
}

REPRODUCER(truncation)
{
    static const struct scenario scenarios[] = {
        {"gatherv", make_intercomm, gatherv, BLOCKING, PERSISTENT},
        {"allgatherv", make_intercomm, allgatherv, BLOCKING, PERSISTENT},
        {"scatter", make_copy, spaced_scatter, BLOCKING, PERSISTENT},
        {"alltoallv", make_copy, alltoall_in_place, NONBLOCKING, PERSISTENT},
        {"neighbor_alltoall", make_loop, neighbors, NONBLOCKING, PERSISTENT},
    };
    run_all(scenarios, sizeof scenarios / sizeof *scenarios, truncate_at_first);
}

static rlim_t mapped_bytes(void)
{
    char pages[32];
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || !fgets(pages, sizeof pages, file))
        give_up("cannot read /proc/self/statm");
    (void)fclose(file);
    return strtoul(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
}

static void starve(const struct scenario *scenario, struct attempt attempt)
{
    struct rlimit usual;
    getrlimit(RLIMIT_AS, &usual);
    setrlimit(RLIMIT_AS, &(struct rlimit){mapped_bytes() + LONGEST, usual.rlim_max});
    attempt.sent = attempt.room = LONGEST;
    int status = scenario->call(attempt);
    setrlimit(RLIMIT_AS, &usual);
    bool idle = scenario->call == alltoall_in_place && world_rank == 2;
    expect_outcome(scenario->name, attempt, status, idle ? MPI_SUCCESS : MPI_ERR_NO_MEM);
}

REPRODUCER(no_memory)
{
    static const struct scenario scenarios[] = {
        {"packed reduction", make_copy, packed_reduction, BLOCKING, PERSISTENT},
        {"alltoallv", make_copy, alltoall_in_place, NONBLOCKING, PERSISTENT},
        {"reduce_scatter_block", make_intercomm, reduce_scatter, BLOCKING, PERSISTENT},
    };
    run_all(scenarios, sizeof scenarios / sizeof *scenarios, starve);
}
