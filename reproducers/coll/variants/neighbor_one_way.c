/* On the graph 0 -> 1 each rank may pass 0 for the count that it does not use. No component is
 * called for MPI_Neighbor_allgather then, so that stays broken; these ways round it must work.
 *
 * Arguments: "unfixed" makes the call that fails. */
#include "reproducers/coll/lib/forms.h"

REPRODUCER(neighbor_one_way)
{
    need_ranks(2);
    int peer = 1 - world_rank, out = 42, zero = 0, one = 1;
    int sends = world_rank == 0, receives = world_rank == 1, in[4] = {0};
    MPI_Comm graph;
    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, receives, &peer, &one, sends, &peer, &one,
                                   MPI_INFO_NULL, 0, &graph);
    bool unfixed = has_argument("unfixed");
    reach_defect();
    MUST(MPI_Neighbor_allgather(&out, sends || !unfixed, MPI_INT, &in[0], receives || !unfixed,
                                MPI_INT, graph));
    MUST(MPI_Neighbor_allgatherv(&out, sends, MPI_INT, &in[1], &one, &zero, MPI_INT, graph));
    for (enum form form = NONBLOCKING; form < FORM_COUNT; form++)
        COLLECTIVE(form, Neighbor_allgather, neighbor_allgather, &out, sends, MPI_INT,
                   &in[1 + form], receives, MPI_INT, graph);
    for (int way = 0; receives && way < 4; way++)
        EXPECT_EQUAL(in[way], 42);
}
