/* SPDX-License-Identifier: BSD-3-Clause */
/* After a reordering, the ranks' lists of neighbors form the graph in the new ranks. Stock's
 * topo/treematch renumbers the ranks and leaves their lists as they were. */
#include "reproducers/known/lib/workaround.h"

/* The heavy edges join ranks that are two apart, which invites a reordering. */
static bool has_right_neighbors(bool reorder)
{
    int partner = world_rank ^ 2, weight = 1000, rank, source, target;
    MPI_Comm graph;
    MUST(MPI_Dist_graph_create(MPI_COMM_WORLD, 1, &world_rank, (int[]){1}, &partner, &weight,
                               MPI_INFO_NULL, reorder, &graph));
    MUST(MPI_Comm_rank(graph, &rank));
    MUST(MPI_Dist_graph_neighbors(graph, 1, &source, &weight, 1, &target, &weight));
    int sources[4];
    MUST(MPI_Allgather(&source, 1, MPI_INT, sources, 1, MPI_INT, graph));
    MUST(MPI_Comm_free(&graph));
    return target != rank && sources[target] == rank;
}

REPRODUCER(dist_graph_reordered)
{
    if (world_size != 4)
        give_up("dist_graph_reordered needs 4 ranks");
    expect_workaround(has_right_neighbors(false));
    reach_defect();
    expect(has_right_neighbors(true), "the neighbors do not form the graph");
}
