/* SPDX-License-Identifier: BSD-3-Clause */
/* An in-place all-to-all exchanges every block, also when some pairs exchange nothing. */
#include "reproducers/coll/lib/forms.h"

enum {
    BLOCK = 50000 /* too large to leave eagerly */
};

static bool first_pair_is_silent(int peer)
{
    return world_rank + peer == 1;
}

static bool last_rank_is_idle(int peer)
{
    return world_rank == world_size - 1 || peer == world_size - 1;
}

static void exchange(enum form form, bool with_types, bool (*is_silent)(int))
{
    int *data = scratch((size_t)world_size * BLOCK, sizeof *data);
    int *counts = ints_from(0, world_size), *offsets = ints_from(0, world_size);
    MPI_Datatype *types = scratch((size_t)world_size, sizeof *types);
    for (int peer = 0; peer < world_size; peer++) {
        counts[peer] = is_silent(peer) ? 0 : BLOCK;
        offsets[peer] = peer * BLOCK * (with_types ? (int)sizeof(int) : 1);
        types[peer] = MPI_INT;
        for (int i = 0; i < BLOCK; i++)
            data[peer * BLOCK + i] = 100 * world_rank + peer;
    }
    reach_defect();
    if (with_types)
        COLLECTIVE(form, Alltoallw, alltoallw, MPI_IN_PLACE, counts, offsets, types, data, counts,
                   offsets, types, MPI_COMM_WORLD);
    else
        COLLECTIVE(form, Alltoallv, alltoallv, MPI_IN_PLACE, counts, offsets, MPI_INT, data, counts,
                   offsets, MPI_INT, MPI_COMM_WORLD);
    for (int peer = 0; peer < world_size; peer++)
        for (int i = 0; i < counts[peer]; i++)
            EXPECT_EQUAL(data[peer * BLOCK + i], 100 * peer + world_rank);
}

/* Arguments: "idle" for a rank that exchanges nothing at all. */
REPRODUCER(alltoall_in_place)
{
    for (enum form form = BLOCKING; form < FORM_COUNT; form++)
        for (int with_types = 0; with_types < 2; with_types++)
            exchange(form, with_types,
                     has_argument("idle") ? last_rank_is_idle : first_pair_is_silent);
}

/* Rank 0 only receives, and names its one buffer on both sides. */
REPRODUCER(alltoall_one_buffer)
{
    int *ones = ints_from(0, world_size), *none = scratch((size_t)world_size, sizeof *none);
    int *to_first = scratch((size_t)world_size, sizeof *to_first);
    for (int peer = 0; peer < world_size; peer++)
        ones[peer] = peer > 0;
    to_first[0] = 1;
    for (enum form form = BLOCKING; form < FORM_COUNT; form++) {
        int *data = scratch((size_t)world_size, sizeof *data), *offsets = ints_from(0, world_size);
        data[0] = world_rank;
        reach_defect();
        COLLECTIVE(form, Alltoallv, alltoallv, data, world_rank ? to_first : none, offsets, MPI_INT,
                   data, world_rank ? none : ones, offsets, MPI_INT, MPI_COMM_WORLD);
        expect_ints_from(data, world_rank, world_rank ? 1 : world_size);
    }
}
