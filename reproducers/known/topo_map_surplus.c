/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_Cart_map and MPI_Graph_map give MPI_UNDEFINED to a process that the topology leaves out.
 * Stock's bindings return its old rank if the communicator has no topology yet. */
#include "reproducers/known/lib/workaround.h"

static int sum_of(int value)
{
    MUST(MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD));
    return value;
}

REPRODUCER(topo_map_surplus)
{
    int length = world_size - 1, periodic = false, mapped;
    MPI_Comm line;
    need_ranks(2);
    MUST(MPI_Cart_create(MPI_COMM_WORLD, 1, &length, &periodic, true, &line));
    expect_workaround(sum_of(line == MPI_COMM_NULL) == 1);
    reach_defect();
    MUST(MPI_Cart_map(MPI_COMM_WORLD, 1, &length, &periodic, &mapped));
    EXPECT_EQUAL(sum_of(mapped == MPI_UNDEFINED), 1);
}
