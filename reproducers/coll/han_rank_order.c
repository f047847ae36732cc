/* SPDX-License-Identifier: BSD-3-Clause */
/* A collective's result depends on ranks alone, never on the nodes where they run. */
#include "reproducers/coll/lib/forms.h"

/* The root has the blocks from the last to the first. */
static void check_vectors(MPI_Comm comm, int root, int rank, int base)
{
    int *ones = ints_from(0, world_size), *places = ints_from(0, world_size);
    int *all = ints_from(-99, world_size), own = base + world_size - 1 - rank, got = -1;
    for (int peer = 0; peer < world_size; peer++) {
        ones[peer] = 1;
        places[peer] = world_size - 1 - peer;
    }
    MUST(MPI_Gatherv(&own, 1, MPI_INT, all, ones, places, MPI_INT, root, comm));
    expect_ints_from(all, base, rank == root ? world_size : 0);
    MUST(MPI_Scatterv(ints_from(base, world_size), ones, places, MPI_INT, &got, 1, MPI_INT, root,
                      comm));
    EXPECT_EQUAL(got, own);
}

static void check_root(MPI_Comm comm, int root, bool moves_blocks)
{
    int rank, base = 100 * (root + 1), got = -1, *all = ints_from(-99, world_size);
    MPI_Comm_rank(comm, &rank);
    int own = base + rank;
    if (moves_blocks) {
        MUST(MPI_Gather(&own, 1, MPI_INT, all, 1, MPI_INT, root, comm));
        expect_ints_from(all, base, rank == root ? world_size : 0);
        MUST(MPI_Scatter(ints_from(base, world_size), 1, MPI_INT, &got, 1, MPI_INT, root, comm));
        EXPECT_EQUAL(got, own);
        check_vectors(comm, root, rank, base);
    }
    MUST(MPI_Allgather(&own, 1, MPI_INT, all, 1, MPI_INT, comm));
    expect_ints_from(all, base, world_size);
    MUST(MPI_Reduce(&own, &got, 1, MPI_INT, MPI_MAX, root, comm));
    if (rank == root)
        EXPECT_EQUAL(got, base + world_size - 1);
    MUST(MPI_Bcast(&own, 1, MPI_INT, root, comm));
    EXPECT_EQUAL(own, base + root);
}

/* World rank 1 moves to the end: with two ranks on each node, the nodes go A, B, B, A.
 *
 * Arguments: "others" leaves out the gathers and the scatters, and stock gets the rest right. */
REPRODUCER(han_rank_order)
{
    MPI_Comm comm;
    MPI_Comm_split(MPI_COMM_WORLD, 0, world_rank == 1 ? world_size : world_rank, &comm);
    reach_defect();
    for (int root = 0; root < world_size; root++)
        check_root(comm, root, !has_argument("others"));
    MPI_Comm_free(&comm);
}
