/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_Cart_map and MPI_Graph_map give MPI_UNDEFINED to a process that the topology leaves out, and
 * each of its ranks to one of the others. */
#include "reproducers/harness.h"

static void expect_each_rank_once(int mapped, int nodes)
{
    int sums[2] = {mapped == MPI_UNDEFINED, mapped == MPI_UNDEFINED ? 0 : 1 << mapped};
    MUST(MPI_Allreduce(MPI_IN_PLACE, sums, 2, MPI_INT, MPI_SUM, MPI_COMM_WORLD));
    EXPECT_EQUAL(sums[0], world_size - nodes);
    EXPECT_EQUAL(sums[1], (1 << nodes) - 1);
}

REPRODUCER(topo_map_surplus)
{
    MPI_Comm parents[2] = {MPI_COMM_WORLD};
    int *zeros = scratch((size_t)world_size + 1, sizeof(int)), mapped;
    need_ranks(2);
    MUST(MPI_Cart_create(MPI_COMM_WORLD, 1, &world_size, zeros, false, &parents[1]));
    reach_defect();
    for (int i = 0; i < 2; i++)
        for (int nodes = 1; nodes <= world_size; nodes++) {
            MUST(MPI_Cart_map(parents[i], 2, (int[]){1, nodes}, zeros, &mapped));
            expect_each_rank_once(mapped, nodes);
            MUST(MPI_Graph_map(parents[i], nodes, zeros, zeros, &mapped));
            expect_each_rank_once(mapped, nodes);
        }
    MUST(MPI_Comm_free(&parents[1]));
}
