/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_Cart_map and MPI_Graph_map return the old rank unless the communicator has such a topology
 * already, even to a process that the new one leaves out. That process is due MPI_UNDEFINED.
 *
 * Upstream: ompi#11444. */
#include "hook_hotfix/lib/descriptor.h"

static __typeof__(&MPI_Cart_map) next_cart_map;
static __typeof__(&MPI_Graph_map) next_graph_map;

static void leave_out_surplus(int *rank, long long nodes)
{
    if (*rank == MPI_UNDEFINED || *rank < nodes)
        return;
    RECORD_FINDING(FIX_topo_map_surplus, HOTFIX_HIT, "rank %d, and a topology of %lld processes",
                   *rank, nodes);
    if (count_repair(FIX_topo_map_surplus))
        *rank = MPI_UNDEFINED;
}

static int cart_map(MPI_Comm comm, int dimensions, const int lengths[], const int periods[],
                    int *rank)
{
    int status = next_cart_map(comm, dimensions, lengths, periods, rank);
    if (status != MPI_SUCCESS)
        return status;
    long long nodes = 1;
    for (int i = 0; i < dimensions && nodes > 0 && nodes <= INT_MAX; i++)
        nodes *= lengths[i];
    leave_out_surplus(rank, nodes);
    return status;
}

static int graph_map(MPI_Comm comm, int nodes, const int index[], const int edges[], int *rank)
{
    int status = next_graph_map(comm, nodes, index, edges, rank);
    if (status == MPI_SUCCESS)
        leave_out_surplus(rank, nodes);
    return status;
}

const struct library_fix topo_map_surplus_fix = {
    .base = {.id = FIX_topo_map_surplus},
    .hooks = HOOKS({BINDING_HOOK(MPI_Cart_map, next_cart_map, cart_map)},
                   {BINDING_HOOK(MPI_Graph_map, next_graph_map, graph_map)})};
