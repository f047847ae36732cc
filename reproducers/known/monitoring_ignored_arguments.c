/* SPDX-License-Identifier: BSD-3-Clause */
/* With MPI_IN_PLACE, the send datatype may hold anything. mca_coll_monitoring_alltoall takes its
 * size. */
#include "reproducers/coll/lib/forms.h"

REPRODUCER(monitoring_ignored_arguments)
{
    int *data = ints_from(world_rank * world_size, world_size);
    reach_defect();
    MUST(MPI_Alltoall(MPI_IN_PLACE, 0, (MPI_Datatype)0, data, 1, MPI_INT, MPI_COMM_WORLD));
    for (int peer = 0; peer < world_size; peer++)
        EXPECT_EQUAL(data[peer], peer * world_size + world_rank);
}
