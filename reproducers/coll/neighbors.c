/* Neighbourhood collectives, and the tags of collectives. */
#include "reproducers/coll/forms.h"

static MPI_Comm ring_of_one_row(void)
{
    MPI_Comm torus;
    MPI_Cart_create(MPI_COMM_WORLD, 2, (int[]){world_size, 1}, (int[]){1, 1}, 0, &torus);
    return torus;
}

static void expect_opposite_slots(int *in)
{
    int senders[4] = {(world_rank + world_size - 1) % world_size, (world_rank + 1) % world_size,
                      world_rank, world_rank};
    for (int slot = 0; slot < 4; slot++) {
        EXPECT_EQUAL(in[slot], 10 * senders[slot] + (slot ^ 1));
        in[slot] = -1;
    }
}

/* The block sent downward arrives from above, also when both neighbours are one process.
 *
 * Arguments: "blocking" for that form alone, which stock gets right. */
REPRODUCER(neighbor_repeated)
{
    MPI_Comm torus = ring_of_one_row();
    int *out = ints_from(10 * world_rank, 4), in[4], ones[4] = {1, 1, 1, 1}, *at = ints_from(0, 4);
    MPI_Aint bytes[4] = {0, sizeof(int), 2 * sizeof(int), 3 * sizeof(int)};
    MPI_Datatype types[4] = {MPI_INT, MPI_INT, MPI_INT, MPI_INT};
    enum form end = has_argument("blocking") ? NONBLOCKING : FORM_COUNT;
    for (enum form form = BLOCKING; form < end; form++) {
        COLLECTIVE(form, Neighbor_alltoall, neighbor_alltoall, out, 1, MPI_INT, in, 1, MPI_INT,
                   torus);
        expect_opposite_slots(in);
        COLLECTIVE(form, Neighbor_alltoallv, neighbor_alltoallv, out, ones, at, MPI_INT, in, ones,
                   at, MPI_INT, torus);
        expect_opposite_slots(in);
        COLLECTIVE(form, Neighbor_alltoallw, neighbor_alltoallw, out, ones, bytes, types, in, ones,
                   bytes, types, torus);
        expect_opposite_slots(in);
    }
}

/* A collective never matches the user's receives. */
REPRODUCER(neighbor_user_tags)
{
    MPI_Comm torus = ring_of_one_row();
    int in[4], mine[2] = {-1, -1};
    MPI_Request requests[2];
    for (int tag = 0; tag < 2; tag++)
        MPI_Irecv(&mine[tag], 1, MPI_INT, MPI_ANY_SOURCE, tag, torus, &requests[tag]);
    MUST(MPI_Neighbor_alltoall(ints_from(10 * world_rank, 4), 1, MPI_INT, in, 1, MPI_INT, torus));
    expect_opposite_slots(in);
    for (int tag = 0; tag < 2; tag++)
        MPI_Send(&tag, 1, MPI_INT, world_rank, tag, torus);
    MUST(MPI_Waitall(2, requests, MPI_STATUSES_IGNORE));
    expect_ints_from(mine, 0, 2);
}

static void make_ring(MPI_Comm comm)
{
    int next = (world_rank + 1) % world_size, one = 1, got = -1;
    MPI_Comm ring;
    MUST(MPI_Dist_graph_create(comm, 1, &world_rank, &one, &next, &one, MPI_INFO_NULL, 0, &ring));
    MUST(MPI_Neighbor_allgather(&world_rank, 1, MPI_INT, &got, 1, MPI_INT, ring));
    EXPECT_EQUAL(got, (world_rank + world_size - 1) % world_size);
    MPI_Comm_free(&ring);
}

/* Building a graph must not meet the messages of nonblocking collectives, neither those that
 * Open MPI itself starts, nor the user's. Here the root starts its broadcasts last. */
REPRODUCER(dist_graph_tags)
{
    enum {
        ROUNDS = 40
    };
    MPI_Comm repeated, busy;
    MPI_Comm_dup(MPI_COMM_WORLD, &repeated);
    MPI_Comm_dup(MPI_COMM_WORLD, &busy);
    for (int round = 0; round < ROUNDS; round++)
        make_ring(repeated);

    int *values = ints_from(world_rank ? -ROUNDS : 1000, ROUNDS);
    MPI_Request requests[ROUNDS];
    for (int i = 0; i < ROUNDS; i++)
        MUST(INIT(Bcast)(&values[i], 1, MPI_INT, 0, busy, MPI_INFO_NULL, &requests[i]));
    if (world_rank > 0)
        MUST(MPI_Startall(ROUNDS, requests));
    make_ring(busy);
    if (world_rank == 0)
        MUST(MPI_Startall(ROUNDS, requests));
    MUST(MPI_Waitall(ROUNDS, requests, MPI_STATUSES_IGNORE));
    expect_ints_from(values, 1000, ROUNDS);
    for (int i = 0; i < ROUNDS; i++)
        MPI_Request_free(&requests[i]);
}

/* On the graph 0 -> 1 each rank may pass 0 for the count that it does not use. No component is
 * called for MPI_Neighbor_allgather then, so that stays broken; these ways round it must work.
 *
 * Arguments: "unfixed" makes the call that fails. */
REPRODUCER(neighbor_one_way)
{
    need_ranks(2);
    int peer = 1 - world_rank, out = 42, zero = 0, one = 1;
    int sends = world_rank == 0, receives = world_rank == 1, in[4] = {0};
    MPI_Comm graph;
    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, receives, &peer, &one, sends, &peer, &one,
                                   MPI_INFO_NULL, 0, &graph);
    bool unfixed = has_argument("unfixed");
    MUST(MPI_Neighbor_allgather(&out, sends || !unfixed, MPI_INT, &in[0], receives || !unfixed,
                                MPI_INT, graph));
    MUST(MPI_Neighbor_allgatherv(&out, sends, MPI_INT, &in[1], &one, &zero, MPI_INT, graph));
    for (enum form form = NONBLOCKING; form < FORM_COUNT; form++)
        COLLECTIVE(form, Neighbor_allgather, neighbor_allgather, &out, sends, MPI_INT,
                   &in[1 + form], receives, MPI_INT, graph);
    for (int way = 0; receives && way < 4; way++)
        EXPECT_EQUAL(in[way], 42);
}
