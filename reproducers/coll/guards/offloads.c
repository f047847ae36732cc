/* SPDX-License-Identifier: BSD-3-Clause */
/* Healthy calls that coll/ucc declines on every rank, because each names a derived type. If one
 * rank's type were rewritten, that rank alone would stay with ucc. */
#include "reproducers/coll/lib/forms.h"

/* The bindings store a derived type in the request, and ucc's has no room for it. */
REPRODUCER(derived_nonblocking)
{
    enum {
        INTS = 6,
        ROUNDS = 100
    };
    MPI_Datatype pair = contiguous_ints(2);
    int *out = ints_from(INTS * world_rank, INTS * world_size),
        *in = ints_from(0, INTS * world_size);
    for (int round = 0; round < ROUNDS; round++) {
        MPI_Request barrier;
        MUST(MPI_Ibarrier(MPI_COMM_WORLD, &barrier));
        memset(in, 0, sizeof *in * INTS * (size_t)world_size);
        COLLECTIVE(NONBLOCKING, Allgather, allgather, out, INTS / 2, pair, in, INTS / 2, pair,
                   MPI_COMM_WORLD);
        expect_ints_from(in, 0, INTS * world_size);
        COLLECTIVE(NONBLOCKING, Alltoall, alltoall, out, INTS / 2, pair, in, INTS / 2, pair,
                   MPI_COMM_WORLD);
        expect_ints_from(in, INTS * world_rank, INTS * world_size);
        COLLECTIVE(NONBLOCKING, Bcast, bcast, in, INTS / 2, pair, 0, MPI_COMM_WORLD);
        expect_ints_from(in, 0, INTS);
        MUST(MPI_Wait(&barrier, MPI_STATUS_IGNORE));
    }
}

/* Only rank 0 has something to give. The others say so with an empty type. */
REPRODUCER(empty_contribution)
{
    size_t ranks = (size_t)world_size;
    int *counts = scratch(ranks, sizeof(int)), *zeros = scratch(ranks, sizeof(int));
    int *ones = scratch(ranks, sizeof(int)), gathered[2] = {0}, exchanged[2] = {0};
    for (int rank = 0; rank < world_size; rank++)
        ones[rank] = 1;
    counts[0] = 2;
    MPI_Datatype own = contiguous_ints(world_rank ? 0 : 2);
    MUST(MPI_Gatherv(ints_from(7, 2), 1, own, gathered, counts, zeros, MPI_INT, 0, MPI_COMM_WORLD));
    expect_ints_from(gathered, 7, world_rank ? 0 : 2);
    MUST(MPI_Alltoallv(ints_from(7, 2), ones, zeros, own, exchanged, counts, zeros, MPI_INT,
                       MPI_COMM_WORLD));
    expect_ints_from(exchanged, 7, 2);
}

/* Stock makes some of these from a gather and a broadcast, and offers ucc each of those. */
REPRODUCER(derived_into_plain)
{
    int *counts = ints_from(0, world_size), *offsets = ints_from(0, world_size);
    for (int ints = 1; ints <= 1 << 16; ints *= 4) {
        for (int rank = 0; rank < world_size; rank++) {
            counts[rank] = ints;
            offsets[rank] = rank * ints;
        }
        int *out = ints_from(0, 2 * ints), *all = ints_from(-1, ints * world_size),
            step = 1 + world_rank % 2;
        for (int i = 0; i < ints; i++)
            out[(size_t)i * (size_t)step] = world_rank * ints + i;
        MPI_Datatype type = resized(MPI_INT, step * (MPI_Aint)sizeof(int));
        MUST(MPI_Allgatherv(out, ints, type, all, counts, offsets,
                            world_rank % 2 ? contiguous_ints(1) : MPI_INT, MPI_COMM_WORLD));
        expect_ints_from(all, 0, ints * world_size);
        all = ints_from(-1, ints * world_size);
        MUST(MPI_Allgather(out, ints, type, all, ints, MPI_INT, MPI_COMM_WORLD));
        expect_ints_from(all, 0, ints * world_size);
    }
}
