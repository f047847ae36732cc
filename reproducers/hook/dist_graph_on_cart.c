/* SPDX-License-Identifier: BSD-3-Clause */
/* A distributed graph has only its own topology, whichever its parent has. */
#include "reproducers/coll/lib/forms.h"

static void check_ring_on(MPI_Comm parent, bool is_adjacent)
{
    int next = (world_rank + 1) % world_size, previous = (world_rank + world_size - 1) % world_size;
    int one = 1, kind;
    MPI_Comm ring, copy;
    MUST(is_adjacent ? MPI_Dist_graph_create_adjacent(parent, 1, &previous, &one, 1, &next, &one,
                                                      MPI_INFO_NULL, false, &ring)
                     : MPI_Dist_graph_create(parent, 1, &world_rank, &one, &next, &one,
                                             MPI_INFO_NULL, false, &ring));
    MUST(MPI_Topo_test(ring, &kind));
    EXPECT_EQUAL(kind, MPI_DIST_GRAPH);
    for (enum form form = 0; form < FORM_COUNT && kind == MPI_DIST_GRAPH; form++) {
        int got = -1;
        COLLECTIVE(form, Neighbor_allgather, neighbor_allgather, &world_rank, 1, MPI_INT, &got, 1,
                   MPI_INT, ring);
        EXPECT_EQUAL(got, previous);
    }
    MUST(MPI_Comm_dup(ring, &copy));
    MUST(MPI_Topo_test(copy, &kind));
    EXPECT_EQUAL(kind, MPI_DIST_GRAPH);
    MUST(MPI_Comm_free(&copy));
    MUST(MPI_Comm_free(&ring));
}

REPRODUCER(dist_graph_on_cart)
{
    MPI_Comm parents[2];
    int *no_edges = scratch((size_t)world_size, sizeof(int));
    MUST(MPI_Cart_create(MPI_COMM_WORLD, 1, &world_size, (int[]){true}, false, &parents[0]));
    MUST(MPI_Graph_create(MPI_COMM_WORLD, world_size, no_edges, no_edges, false, &parents[1]));
    reach_defect();
    for (int i = 0; i < 2; i++) {
        check_ring_on(parents[i], true);
        check_ring_on(parents[i], false);
        MUST(MPI_Comm_free(&parents[i]));
    }
}
