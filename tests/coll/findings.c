/* SPDX-License-Identifier: BSD-3-Clause */
/* Calls that stock gets right or wrong, but survives. Each rank writes "STEP name" to its standard
 * error before one, and "SPOILED" after it if its result is wrong. All need four ranks. */
#include "reproducers/coll/lib/digits.h"

enum {
    RANKS = 4,
    ROWS = 3,
    LONG_COUNT = 1 << 17
};

static void step(const char *name)
{
    made_progress();
    fprintf(stderr, "STEP %s\n", name);
}

static void result(bool is_right)
{
    if (!is_right)
        fputs("SPOILED\n", stderr);
}

static bool are_ints_from(const int *values, int first, int count, int stride)
{
    for (int i = 0; i < count; i++)
        if (values[(ptrdiff_t)i * stride] != first + i)
            return false;
    return true;
}

static void broadcast(const char *name, int count, int stride)
{
    int *data = scratch((size_t)count * (size_t)stride, sizeof *data);
    for (int i = 0; world_rank == 0 && i < count; i++)
        data[(ptrdiff_t)i * stride] = i;
    MPI_Datatype type = stride > 1 ? resized(MPI_INT, stride * (MPI_Aint)sizeof(int)) : MPI_INT;
    step(name);
    MPI_Bcast(data, count, type, 0, MPI_COMM_WORLD);
    result(are_ints_from(data, 0, count, stride));
}

/* Each rank sends a row of ints. The receive type makes it a row or a column of the matrix. */
static void collect(const char *name, bool everywhere, bool columns)
{
    int *own = ints_from(-99, RANKS * ROWS), *matrix = ints_from(-99, RANKS * ROWS);
    for (int i = 0; i < ROWS; i++)
        own[i] = columns ? i * RANKS + world_rank : world_rank * ROWS + i;
    MPI_Datatype type = columns ? column_type(ROWS, RANKS) : contiguous_ints(ROWS);
    step(name);
    if (everywhere)
        MPI_Allgather(own, ROWS, MPI_INT, matrix, 1, type, MPI_COMM_WORLD);
    else
        MPI_Gather(own, ROWS, MPI_INT, matrix, 1, type, 0, MPI_COMM_WORLD);
    result((!everywhere && world_rank > 0) || are_ints_from(matrix, 0, RANKS * ROWS, 1));
}

static void deal(const char *name, MPI_Comm comm, int root)
{
    int rank, got = -1;
    MPI_Comm_rank(comm, &rank);
    step(name);
    MPI_Scatter(ints_from(0, RANKS), 1, MPI_INT, &got, 1, MPI_INT, root, comm);
    result(got == rank);
}

/* For coll/han, with two ranks on each of two nodes. */
REPRODUCER(findings_on_nodes)
{
    need_ranks(RANKS);
    MPI_Comm crossed;
    MPI_Comm_split(MPI_COMM_WORLD, 0, world_rank == 1 ? RANKS : world_rank, &crossed);
    broadcast("short-strided-bcast", 100, 2);
    broadcast("long-plain-bcast", LONG_COUNT, 1);
    broadcast("long-strided-bcast", LONG_COUNT, 2);
    collect("gather-rows", false, false);
    collect("gather-columns", false, true);
    collect("allgather-rows", true, false);
    collect("allgather-columns", true, true);
    deal("scatter-in-order", MPI_COMM_WORLD, 3);
    deal("crossed-scatter-from-leader", crossed, 1);
    deal("crossed-scatter", crossed, 3);
}

static void copy_on_one_rank(const char *name, int offset)
{
    int in[16] = {0}, one = 1, bytes = offset * (int)sizeof(int);
    MPI_Datatype type = MPI_INT;
    step(name);
    MPI_Alltoallw(ints_from(100, 16), &one, &bytes, &type, in, &one, &bytes, &type, MPI_COMM_SELF);
    result(in[offset] == 100 + offset);
}

/* On a grid of two by two, both neighbours in the last dimension are rank ^ 1 if it is periodic. */
static void exchange_halos(const char *name, int periodic)
{
    int in[4] = {0}, partner = world_rank ^ 1, side = 2 + (world_rank < partner);
    MPI_Comm grid;
    MPI_Cart_create(MPI_COMM_WORLD, 2, (int[]){2, 2}, (int[]){0, periodic}, 0, &grid);
    step(name);
    COLLECTIVE(NONBLOCKING, Neighbor_alltoall, neighbor_alltoall, ints_from(10 * world_rank, 4), 1,
               MPI_INT, in, 1, MPI_INT, grid);
    result(in[side] == 10 * partner + (side ^ 1));
}

static void join_ranks(MPI_Op join)
{
    int digits[RANKS], joined[RANKS];
    for (int i = 0; i < RANKS; i++)
        digits[i] = world_rank + 1;
    step("commutative-ring");
    MPI_Allreduce(digits, joined, RANKS, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    result(joined[0] == 10);
    step("too-short-for-ring");
    MPI_Allreduce(digits, joined, 1, MPI_INT, join, MPI_COMM_WORLD);
    result(joined[0] == 1234);
    step("ordered-ring");
    MPI_Allreduce(digits, joined, RANKS, MPI_INT, join, MPI_COMM_WORLD);
    result(joined[world_rank] == 1234);
    step("ordered-pipeline");
    MPI_Reduce(digits, joined, 1, MPI_INT, join, 1, MPI_COMM_WORLD);
    result(world_rank != 1 || joined[0] == 1234);
}

static void call_between_groups(MPI_Op join)
{
    MPI_Comm inter = split_intercomm(1);
    int digit = world_rank, joined = 0;
    step("inter-sum");
    MPI_Reduce(&digit, &joined, 1, MPI_INT, MPI_SUM, first_as_root(1), inter);
    result(world_rank > 0 || joined == 6);
    step("inter-ordered");
    MPI_Reduce(&digit, &joined, 1, MPI_INT, join, first_as_root(1), inter);
    result(world_rank > 0 || joined == 123);
    step("inter-ibarrier");
    COLLECTIVE(NONBLOCKING, Barrier, barrier, inter);
}

/* Blocks of two ints, forward or backward. */
static void exchange_pairs(const char *name, int direction)
{
    int *out = ints_from(0, 2 * RANKS), *in = ints_from(-99, 2 * RANKS);
    int twos[RANKS], offsets[RANKS];
    MPI_Datatype types[RANKS];
    for (int peer = 0; peer < RANKS; peer++) {
        int first = 2 * peer;
        out[first] = 2 * world_rank;
        out[first + 1] = 2 * world_rank + 1;
        twos[peer] = 2;
        offsets[peer] = (first + (direction < 0)) * (int)sizeof(int);
        types[peer] = resized(MPI_INT, direction * (MPI_Aint)sizeof(int));
    }
    step(name);
    COLLECTIVE(NONBLOCKING, Alltoallw, alltoallw, out, twos, offsets, types, in, twos, offsets,
               types, MPI_COMM_WORLD);
    result(are_ints_from(in, 0, 2 * RANKS, 1));
}

static void use_up_tags(void)
{
    MPI_Comm comm, graph;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    step("many-ibarriers");
    for (int i = 0; i < 40; i++)
        COLLECTIVE(NONBLOCKING, Barrier, barrier, comm);
    step("graph-after-them");
    MPI_Dist_graph_create(comm, 0, &world_rank, &world_rank, &world_rank, &world_rank,
                          MPI_INFO_NULL, 0, &graph);
}

/* For one node without coll/inter, where tuned must reduce in a pipeline and allreduce in a ring.
 */
REPRODUCER(findings_on_one_node)
{
    need_ranks(RANKS);
    MPI_Op join;
    MPI_Op_create(join_digits, 0, &join);
    broadcast("long-strided-bcast", LONG_COUNT, 2);
    collect("gather-columns", false, true);
    copy_on_one_rank("self-at-zero", 0);
    copy_on_one_rank("self-at-offset", 2);
    exchange_halos("open-grid", 0);
    exchange_halos("periodic-grid", 1);
    join_ranks(join);
    call_between_groups(join);
    exchange_pairs("forward-pairs", 1);
    exchange_pairs("backward-pairs", -1);
    step("empty-type");
    MPI_Bcast(&join, 1, contiguous_ints(0), 0, MPI_COMM_WORLD);
    use_up_tags();
}
