/* SPDX-License-Identifier: BSD-3-Clause */
/* A collective's messages match nothing but that collective. */
#include "reproducers/coll/lib/torus.h"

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
REPRODUCER(coll_tag_collisions)
{
    enum {
        ROUNDS = 40
    };
    MPI_Comm repeated, busy;
    MPI_Comm_dup(MPI_COMM_WORLD, &repeated);
    MPI_Comm_dup(MPI_COMM_WORLD, &busy);
    reach_defect();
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

/* A collective never matches the user's receives. */
REPRODUCER(neighbor_user_tags)
{
    MPI_Comm torus = ring_of_one_row();
    int in[4], mine[2] = {-1, -1};
    MPI_Request requests[2];
    for (int tag = 0; tag < 2; tag++)
        MPI_Irecv(&mine[tag], 1, MPI_INT, MPI_ANY_SOURCE, tag, torus, &requests[tag]);
    reach_defect();
    MUST(MPI_Neighbor_alltoall(ints_from(10 * world_rank, 4), 1, MPI_INT, in, 1, MPI_INT, torus));
    expect_opposite_slots(in);
    for (int tag = 0; tag < 2; tag++)
        MPI_Send(&tag, 1, MPI_INT, world_rank, tag, torus);
    MUST(MPI_Waitall(2, requests, MPI_STATUSES_IGNORE));
    expect_ints_from(mine, 0, 2);
}
