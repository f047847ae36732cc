/* SPDX-License-Identifier: BSD-3-Clause */
/* An array without elements may be a null pointer. */
#include "reproducers/harness.h"

REPRODUCER(topo_empty_arrays)
{
    int index = 0, self = 0, rank = -1, in, out, is_weighted;
    MPI_Comm graph;
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    reach_defect();
    MUST(MPI_Graph_create(MPI_COMM_SELF, 1, &index, NULL, false, &graph));
    index = -1;
    MUST(MPI_Graph_get(graph, 1, 0, &index, NULL));
    EXPECT_EQUAL(index, 0);
    MUST(MPI_Comm_free(&graph));
    MUST(MPI_Graph_map(MPI_COMM_SELF, 1, &index, NULL, &rank));
    EXPECT_EQUAL(rank, 0);
    MUST(MPI_Cart_map(MPI_COMM_SELF, 0, NULL, NULL, &rank));
    EXPECT_EQUAL(rank, 0);
    MUST(MPI_Dist_graph_create(MPI_COMM_SELF, 1, &self, (int[]){0}, NULL, NULL, MPI_INFO_NULL,
                               false, &graph));
    MUST(MPI_Dist_graph_neighbors_count(graph, &in, &out, &is_weighted));
    EXPECT_EQUAL(in + out, 0);
    MUST(MPI_Comm_free(&graph));
    expect(MPI_Graph_create(MPI_COMM_SELF, 1, (int[]){1}, NULL, false, &graph) != MPI_SUCCESS,
           "a null array of one edge was accepted");
}
