/* SPDX-License-Identifier: BSD-3-Clause */
/* After a reordering, the ranks' lists of neighbors form the graph in the new ranks. */
#include "reproducers/harness.h"

REPRODUCER(dist_graph_reordered)
{
    /* The heavy edges join ranks that are two apart, which invites a reordering. */
    int partner = world_rank ^ 2, weight = 1000, rank, source, target, sources[4];
    MPI_Comm graph;
    if (world_size != 4)
        give_up("dist_graph_reordered needs 4 ranks");
    reach_defect();
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    MUST(MPI_Dist_graph_create(MPI_COMM_WORLD, 1, &world_rank, (int[]){1}, &partner, &weight,
                               MPI_INFO_NULL, true, &graph));
    MUST(MPI_Comm_rank(graph, &rank));
    MUST(MPI_Dist_graph_neighbors(graph, 1, &source, &weight, 1, &target, &weight));
    MUST(MPI_Allgather(&source, 1, MPI_INT, sources, 1, MPI_INT, graph));
    expect(target != rank && sources[target] == rank, "the neighbors do not form the graph");
    MUST(MPI_Comm_free(&graph));
}
