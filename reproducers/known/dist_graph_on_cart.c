/* SPDX-License-Identifier: BSD-3-Clause */
/* A graph that is made from a Cartesian communicator has only the graph's topology. Stock
 * duplicates the parent, with the flag that says it is Cartesian. */
#include "reproducers/known/lib/workaround.h"

static bool yields_a_graph(MPI_Comm parent)
{
    int next = (world_rank + 1) % world_size, previous = (world_rank + world_size - 1) % world_size;
    int weight = 1, kind;
    MPI_Comm ring;
    MUST(MPI_Dist_graph_create_adjacent(parent, 1, &previous, &weight, 1, &next, &weight,
                                        MPI_INFO_NULL, false, &ring));
    MUST(MPI_Topo_test(ring, &kind));
    return kind == MPI_DIST_GRAPH;
}

REPRODUCER(dist_graph_on_cart)
{
    MPI_Comm grid, plain;
    MUST(MPI_Cart_create(MPI_COMM_WORLD, 1, &world_size, (int[]){true}, false, &grid));
    MUST(MPI_Comm_split(grid, 0, 0, &plain));
    expect_workaround(yields_a_graph(plain));
    reach_defect();
    expect(yields_a_graph(grid), "MPI_Topo_test does not say MPI_DIST_GRAPH");
}
