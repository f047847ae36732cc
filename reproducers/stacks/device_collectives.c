/* SPDX-License-Identifier: BSD-3-Clause */
/* A collective gives the same bytes whichever ranks have their buffers in device memory.
 *
 *   device_collectives GROUP|CALL... */
#include "reproducers/harness.h"
#include "reproducers/stacks/device_memory.h"

enum {
    RANKS = 4,
    MOST_INTS = 40000, /* in a block; more than btl/tcp sends at once */
    BUFFER_BYTES = sizeof(int) * 2 * RANKS * MOST_INTS
};

static int ints, counts[RANKS], some_idle[RANKS], offsets[RANKS], ones[RANKS], ranks[RANKS];
static MPI_Datatype block, column, second_int;
static MPI_Op add_second, ordered;
static MPI_Comm inter, ring;
static MPI_Request request;

/* NOLINTBEGIN(readability-non-const-parameter): MPI_User_function */
static void add_second_ints(void *in, void *out, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 1; i <= *count; i++)
        ((int *)out)[i] += ((int *)in)[i];
}

/* Bits 0 to 15 are the leftmost operand's, and the others the rightmost's. */
static void join_ends(void *in, void *out, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < *count; i++)
        ((int *)out)[i] = (((int *)in)[i] & 0xffff) | (((int *)out)[i] & ~0xffff);
}
/* NOLINTEND(readability-non-const-parameter) */

#define WORLD MPI_COMM_WORLD
#define INTER_ROOT (world_rank == 0 ? MPI_ROOT : world_rank == 1 ? MPI_PROC_NULL : 0)

/* Group, name, call. */
#define CALLS(X)                                                                                 \
    X(moves, bcast, MPI_Bcast(out, ints, MPI_INT, 1, WORLD))                                     \
    X(moves, bcast_column, MPI_Bcast(out, 1, column, 0, WORLD))                                  \
    X(moves, bcast_mixed, MPI_Bcast(out, 1, world_rank % 2 ? block : column, 0, WORLD))          \
    X(moves, ibcast, MPI_Ibcast(out, 1, column, 0, WORLD, &request))                             \
    X(moves, gather, MPI_Gather(in, 1, column, out, ints, MPI_INT, 0, WORLD))                    \
    X(moves, gatherv, MPI_Gatherv(in, ints, MPI_INT, out, ones, ranks, column, 2, WORLD))        \
    X(moves, scatter, MPI_Scatter(in, ints, MPI_INT, out, 1, column, 0, WORLD))                  \
    X(moves, scatterv, MPI_Scatterv(in, ones, ranks, column, out, 1, block, 3, WORLD))           \
    X(moves, allgather, MPI_Allgather(in, 1, block, out, 1, column, WORLD))                      \
    X(moves, allgather_in_place, MPI_Allgather(MPI_IN_PLACE, 0, MPI_INT, out, 1, column, WORLD)) \
    X(moves, iallgather, MPI_Iallgather(in, 1, column, out, 1, block, WORLD, &request))          \
    X(moves, allgatherv, MPI_Allgatherv(in, 1, column, out, counts, offsets, MPI_INT, WORLD))    \
    X(moves, alltoall, MPI_Alltoall(in, 1, column, out, ints, MPI_INT, WORLD))                   \
    X(moves, alltoall_in_place, MPI_Alltoall(MPI_IN_PLACE, 0, MPI_INT, out, 1, column, WORLD))   \
    X(moves, alltoallv,                                                                          \
      MPI_Alltoallv(in, ones, ranks, column, out, counts, offsets, MPI_INT, WORLD))              \
    X(moves, ialltoallv_in_place,                                                                \
      MPI_Ialltoallv(MPI_IN_PLACE, NULL, NULL, MPI_INT, out, some_idle, offsets, MPI_INT, WORLD, \
                     &request))                                                                  \
    X(moves, neighbor_alltoall, MPI_Neighbor_alltoall(in, 1, column, out, 1, block, ring))       \
    X(moves, inter_bcast, MPI_Bcast(out, 1, column, INTER_ROOT, inter))                          \
    X(moves, inter_scatter, MPI_Scatter(in, 1, block, out, 1, column, INTER_ROOT, inter))        \
    X(moves, inter_allgatherv,                                                                   \
      MPI_Allgatherv(in, 1, column, out, counts, offsets, MPI_INT, inter))                       \
    X(moves, inter_reduce_scatter,                                                               \
      MPI_Reduce_scatter_block(in, out, ints, MPI_INT, MPI_SUM, inter))                          \
    X(reductions, allreduce, MPI_Allreduce(in, out, ints, MPI_INT, MPI_SUM, WORLD))              \
    X(reductions, allreduce_in_place,                                                            \
      MPI_Allreduce(MPI_IN_PLACE, out, ints, MPI_INT, MPI_MAX, WORLD))                           \
    X(others, allreduce_offset, MPI_Allreduce(in, out, ints, second_int, add_second, WORLD))     \
    X(reductions, reduce_ordered, MPI_Reduce(in, out, ints, MPI_INT, ordered, 1, WORLD))         \
    X(reductions, reduce_scatter,                                                                \
      MPI_Reduce_scatter_block(in, out, ints, MPI_INT, MPI_SUM, WORLD))                          \
    X(reductions, scan, MPI_Scan(in, out, ints, MPI_INT, MPI_SUM, WORLD))                        \
    X(reductions, inter_allreduce, MPI_Allreduce(in, out, ints, MPI_INT, ordered, inter))

#define AS_FUNCTION(group, name, call)          \
    static int call_##name(void *in, void *out) \
    {                                           \
        (void)in;                               \
        return call;                            \
    }
CALLS(AS_FUNCTION)

#define AS_ROW(group, name, call) {#group, #name, call_##name},
static const struct call {
    const char *group, *name;
    int (*make)(void *in, void *out);
} calls[] = {CALLS(AS_ROW)};

static void set_block_size(int size)
{
    ints = size;
    for (int rank = 0; rank < RANKS; rank++) {
        counts[rank] = ints;
        some_idle[rank] = (rank + world_rank) % 3 ? ints : 0;
        offsets[rank] = rank * ints;
        ones[rank] = 1;
        ranks[rank] = rank;
    }
    block = contiguous_ints(ints);
    MPI_Type_vector(ints, 1, 2, MPI_INT, &column);
    MPI_Type_commit(&column);
}

/* `buffers` is the send buffer and then the receive buffer. */
static void perform(const struct call *call, char *buffers)
{
    int *values = contents_of(buffers);
    for (int i = 0; i < 2 * BUFFER_BYTES / (int)sizeof(int); i++)
        values[i] = world_rank * 1000003 + i;
    request = MPI_REQUEST_NULL;
    must_succeed(call->make(buffers, buffers + BUFFER_BYTES), call->name);
    MUST(MPI_Wait(&request, MPI_STATUS_IGNORE));
}

static void compare(const struct call *call)
{
    static char *wanted, *on_host, *on_device;
    if (!wanted) {
        wanted = scratch(2, BUFFER_BYTES);
        on_host = scratch(2, BUFFER_BYTES);
        on_device = device_memory((size_t)2 * BUFFER_BYTES);
    }
    if (world_rank == 0)
        printf("%s of %d ints\n", call->name, ints);
    reach_defect();
    perform(call, wanted);
    for (int step = 1; step <= 2; step++) {
        char *buffers = world_rank % step == 0 ? on_device : on_host;
        perform(call, buffers);
        expect(memcmp(contents_of(buffers), wanted, (size_t)2 * BUFFER_BYTES) == 0,
               "%s of %d ints differs with device memory on %s ranks", call->name, ints,
               step == 1 ? "all" : "the even");
    }
}

REPRODUCER(device_collectives)
{
    if (world_size != RANKS)
        give_up("device_collectives needs exactly %d ranks", RANKS);
    inter = split_intercomm(2);
    MPI_Cart_create(WORLD, 1, (int[]){RANKS}, (int[]){true}, false, &ring);
    MPI_Type_create_indexed_block(1, 1, (int[]){1}, MPI_INT, &second_int);
    MPI_Type_commit(&second_int);
    MPI_Op_create(add_second_ints, true, &add_second);
    MPI_Op_create(join_ends, false, &ordered);

    int compared = 0;
    for (int size = 4; size <= MOST_INTS; size *= 100) {
        set_block_size(size);
        for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
            if (has_argument(calls[i].group) || has_argument(calls[i].name)) {
                compare(&calls[i]);
                compared++;
            }
    }
    if (!compared)
        give_up("name a group of calls, or a call");
}
