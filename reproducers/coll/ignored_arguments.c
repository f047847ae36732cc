/* Arguments that MPI says are ignored may hold anything. */
#include "reproducers/coll/forms.h"

/* A zeroed handle is what an unset variable holds, and what Fortran makes of an invalid one. */
REPRODUCER(ignored_arguments)
{
    MPI_Datatype unset = (MPI_Datatype)0;
    int junk = 1000 * world_rank;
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

/* World rank 1 takes no part and passes a count of 0. Later collectives must still meet. */
REPRODUCER(inter_idle_rank)
{
    MPI_Comm inter = split_intercomm(2);
    int root = first_as_root(2), count = root == MPI_PROC_NULL ? 0 : 1, others = world_size - 2;
    for (enum form form = NONBLOCKING; form < FORM_COUNT; form++) {
        int value = world_rank == 0 ? 7 : 0, sum = 0, one = 1, peers = 0;
        COLLECTIVE(form, Bcast, bcast, &value, count, MPI_INT, root, inter);
        COLLECTIVE(form, Reduce, reduce, &value, &sum, count, MPI_INT, MPI_SUM, root, inter);
        EXPECT_EQUAL(sum, world_rank == 0 ? 7 * others : 0);
        COLLECTIVE(form, Allreduce, allreduce, &one, &peers, 1, MPI_INT, MPI_SUM, inter);
        EXPECT_EQUAL(peers, world_rank < 2 ? others : 2);
    }
}

/* MPI_IN_PLACE is no address, even for a reduction that is cut into segments. */
REPRODUCER(long_reduce_in_place)
{
    enum {
        COUNT = 100000
    };
    int *values = ints_from(0, COUNT);
    MUST(MPI_Reduce(world_rank ? values : MPI_IN_PLACE, values, COUNT, MPI_INT, MPI_SUM, 0,
                    MPI_COMM_WORLD));
    for (int i = 0; world_rank == 0 && i < COUNT; i++)
        EXPECT_EQUAL(values[i], world_size * i);
}
