/* SPDX-License-Identifier: BSD-3-Clause */
/* Only a duplicate inherits its parent's topology. */
#include "reproducers/harness.h"

static void expect_kind(MPI_Comm comm, int wanted)
{
    int kind;
    MUST(MPI_Topo_test(comm, &kind));
    EXPECT_EQUAL(kind, wanted);
    MUST(MPI_Comm_free(&comm));
}

static void check_children_of(MPI_Comm parent, int parents_kind)
{
    MPI_Comm child;
    MPI_Group everyone;
    MPI_Comm_group(parent, &everyone);
    MUST(MPI_Comm_create_group(parent, everyone, 0, &child));
    expect_kind(child, MPI_UNDEFINED);
    MUST(MPI_Comm_create(parent, everyone, &child));
    expect_kind(child, MPI_UNDEFINED);
    MUST(MPI_Comm_split(parent, 0, 0, &child));
    expect_kind(child, MPI_UNDEFINED);
    MUST(MPI_Comm_split_type(parent, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &child));
    expect_kind(child, MPI_UNDEFINED);
    MUST(MPI_Cart_create(parent, 1, &world_size, (int[]){false}, false, &child));
    expect_kind(child, MPI_CART);
    int *no_edges = scratch((size_t)world_size, sizeof(int));
    MUST(MPI_Graph_create(parent, world_size, no_edges, no_edges, false, &child));
    expect_kind(child, MPI_GRAPH);
    MUST(MPI_Comm_dup(parent, &child));
    expect_kind(child, parents_kind);
    MPI_Group_free(&everyone);
    expect_kind(parent, parents_kind);
}

REPRODUCER(create_group_topology)
{
    MPI_Comm grid, graph;
    int none = 0;
    MUST(MPI_Cart_create(MPI_COMM_WORLD, 1, &world_size, (int[]){true}, false, &grid));
    MUST(MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 0, &none, &none, 0, &none, &none,
                                        MPI_INFO_NULL, false, &graph));
    reach_defect();
    check_children_of(grid, MPI_CART);
    check_children_of(graph, MPI_DIST_GRAPH);
}
