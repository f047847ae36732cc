/* SPDX-License-Identifier: BSD-3-Clause */
/* With MPI_IN_PLACE, the send datatype may hold anything. */
#include "reproducers/coll/lib/forms.h"

REPRODUCER(monitoring_ignored_arguments)
{
    MPI_Datatype unset = (MPI_Datatype)0;
    int *offsets = ints_from(0, world_size), *ones = ints_from(0, world_size);
    for (int peer = 0; peer < world_size; peer++)
        ones[peer] = 1;
    reach_defect();
    for (enum form form = BLOCKING; form <= NONBLOCKING; form++) {
        int *data = ints_from(world_rank * world_size, world_size);
        COLLECTIVE(form, Alltoall, alltoall, MPI_IN_PLACE, 0, unset, data, 1, MPI_INT,
                   MPI_COMM_WORLD);
        for (int peer = 0; peer < world_size; peer++)
            EXPECT_EQUAL(data[peer], peer * world_size + world_rank);
        data[world_rank] = world_rank;
        COLLECTIVE(form, Allgather, allgather, MPI_IN_PLACE, 0, unset, data, 1, MPI_INT,
                   MPI_COMM_WORLD);
        expect_ints_from(data, 0, world_size);
        data[world_rank]++;
        COLLECTIVE(form, Allgatherv, allgatherv, MPI_IN_PLACE, 0, unset, data, ones, offsets,
                   MPI_INT, MPI_COMM_WORLD);
        expect_ints_from(data, 1, world_size);
    }
}
