/* SPDX-License-Identifier: BSD-3-Clause */
/* Arguments that MPI says are ignored may hold anything. */
#include "reproducers/coll/lib/forms.h"

/* A zeroed handle is what an unset variable holds, and what Fortran makes of an invalid one. */
REPRODUCER(coll_ignored_arguments)
{
    MPI_Datatype unset = (MPI_Datatype)0;
    int junk = 1000 * world_rank;
    reach_defect();
    for (enum form form = BLOCKING; form < FORM_COUNT; form++) {
        int *data = ints_from(world_rank * world_size, world_size);
        COLLECTIVE(form, Alltoall, alltoall, MPI_IN_PLACE, junk, unset, data, 1, MPI_INT,
                   MPI_COMM_WORLD);
        for (int peer = 0; peer < world_size; peer++)
            EXPECT_EQUAL(data[peer], peer * world_size + world_rank);
        data[world_rank] = world_rank;
        COLLECTIVE(form, Allgather, allgather, MPI_IN_PLACE, junk, unset, data, 1, MPI_INT,
                   MPI_COMM_WORLD);
        expect_ints_from(data, 0, world_size);
    }
}

/* MPI_IN_PLACE is no address, even for a reduction that is cut into segments. */
REPRODUCER(long_reduce_in_place)
{
    enum {
        COUNT = 100000
    };
    int *values = ints_from(0, COUNT);
    reach_defect();
    MUST(MPI_Reduce(world_rank ? values : MPI_IN_PLACE, values, COUNT, MPI_INT, MPI_SUM, 0,
                    MPI_COMM_WORLD));
    for (int i = 0; world_rank == 0 && i < COUNT; i++)
        EXPECT_EQUAL(values[i], world_size * i);
}
