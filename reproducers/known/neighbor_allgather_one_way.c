/* SPDX-License-Identifier: BSD-3-Clause */
/* On the graph 0 -> 1, each rank may pass 0 for the count that it does not use. Stock's binding of
 * MPI_Neighbor_allgather then returns before it calls any component. */
#include "reproducers/coll/lib/forms.h"
#include "reproducers/known/lib/workaround.h"

enum {
    WORD = 42
};

static bool delivers(MPI_Comm graph, enum form form, int send_count, int receive_count)
{
    int out = WORD, in = 0;
    COLLECTIVE(form, Neighbor_allgather, neighbor_allgather, &out, send_count, MPI_INT, &in,
               receive_count, MPI_INT, graph);
    return world_rank != 1 || in == WORD;
}

REPRODUCER(neighbor_allgather_one_way)
{
    need_ranks(2);
    int peer = 1 - world_rank, sends = world_rank == 0, receives = world_rank == 1;
    int out = WORD, in = 0, zero = 0, one = 1;
    MPI_Comm graph;
    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, receives, &peer, &one, sends, &peer, &one,
                                   MPI_INFO_NULL, 0, &graph);
    expect_workaround(delivers(graph, BLOCKING, 1, 1));
    expect_workaround(delivers(graph, NONBLOCKING, sends, receives));
    expect_workaround(delivers(graph, PERSISTENT, sends, receives));
    MUST(MPI_Neighbor_allgatherv(&out, sends, MPI_INT, &in, &one, &zero, MPI_INT, graph));
    expect_workaround(!receives || in == WORD);
    reach_defect();
    expect(delivers(graph, BLOCKING, sends, receives), "no data arrived");
}
