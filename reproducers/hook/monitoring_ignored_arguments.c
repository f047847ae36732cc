/* SPDX-License-Identifier: BSD-3-Clause */
/* With MPI_IN_PLACE, the send datatype may hold anything. Collectives also work between groups of
 * different sizes, and on a graph. */
#include "reproducers/hook/lib/chain.h"

static void exchange_in_place(enum form form)
{
    int *data = ints_from(world_rank * world_size, world_size);
    COLLECTIVE(form, Alltoall, alltoall, MPI_IN_PLACE, 0, (MPI_Datatype)0, data, 1, MPI_INT,
               MPI_COMM_WORLD);
    for (int peer = 0; peer < world_size; peer++)
        EXPECT_EQUAL(data[peer], peer * world_size + world_rank);

    data[world_rank] = world_rank;
    COLLECTIVE(form, Allgather, allgather, MPI_IN_PLACE, 0, (MPI_Datatype)0, data, 1, MPI_INT,
               MPI_COMM_WORLD);
    expect_ints_from(data, 0, world_size);

    int *counts = scratch((size_t)world_size, sizeof *counts), *places = ints_from(0, world_size);
    counts[0] = 1;
    data[0] = -world_rank;
    COLLECTIVE(form, Allgatherv, allgatherv, MPI_IN_PLACE, 0, (MPI_Datatype)0, data, counts, places,
               MPI_INT, MPI_COMM_WORLD);
    EXPECT_EQUAL(data[0], 0);
}

/* The first of the senders has the root's number, and no receive arguments. */
static void gather_between_groups(enum form form, MPI_Comm inter)
{
    int root = first_as_root(1), *ranks = scratch((size_t)world_size, sizeof *ranks);
    COLLECTIVE(form, Gather, gather, &world_rank, 1, MPI_INT, ranks, 1,
               root == MPI_ROOT ? MPI_INT : (MPI_Datatype)0, root, inter);
    if (root == MPI_ROOT)
        expect_ints_from(ranks, 1, world_size - 1);
}

REPRODUCER(monitoring_ignored_arguments)
{
    reach_defect();
    for (enum form form = BLOCKING; form <= NONBLOCKING; form++)
        exchange_in_place(form);
    struct chain chain = make_chain();
    MPI_Comm inter = split_intercomm(1);
    for (enum form form = BLOCKING; form <= NONBLOCKING; form++) {
        gather_between_groups(form, inter);
        int source = -1;
        COLLECTIVE(form, Neighbor_allgather, neighbor_allgather, &world_rank, 1, MPI_INT, &source,
                   1, MPI_INT, chain.comm);
        EXPECT_EQUAL(source, chain.receives ? world_rank - 1 : -1);
    }
}
