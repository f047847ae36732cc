/* SPDX-License-Identifier: BSD-3-Clause */
/* A neighborhood collective's arguments describe this rank's edges, and nothing else. */
#include "reproducers/hook/lib/chain.h"
#include "reproducers/hook/lib/widths.h"

enum {
    MOST = 8
};

static struct chain chain;
static int out[MOST], in[MOST];

/* Rank N sends N + 1 ints. */
static void expect_block(void)
{
    for (int i = 0; i < MOST; i++) {
        EXPECT_EQUAL(in[i], chain.receives && i < world_rank ? 100 * (world_rank - 1) + i : -1);
        in[i] = -1;
    }
}

static void pass_unequal_blocks(enum form form)
{
    MPI_Request request;
    MPI_Datatype block = contiguous_ints(world_rank + 1);
    int status = BEGIN(form, &request, Neighbor_alltoall, neighbor_alltoall, out, 1, block, in,
                       world_rank, MPI_INT, chain.comm);
    MPI_Type_free(&block);
    MUST(finish_call(form, status, &request));
    expect_block();
}

/* The arguments for one direction, which are all unset if it has no edge. */
struct side {
    int *buffer, count;
    count_type *counts;
    displacement_type *displacements;
    MPI_Aint *offsets;
    MPI_Datatype type, *types;
};

static struct side side_of(int edges, int *buffer, int count)
{
    if (!edges)
        return (struct side){.type = MPI_DATATYPE_NULL};
    struct side side = {buffer,
                        count,
                        scratch(1, sizeof(count_type)),
                        scratch(1, sizeof(displacement_type)),
                        scratch(1, sizeof(MPI_Aint)),
                        MPI_INT,
                        scratch(1, sizeof(MPI_Datatype))};
    side.counts[0] = count;
    side.types[0] = MPI_INT;
    return side;
}

static void leave_unused_sides_unset(enum form form)
{
    struct side s = side_of(chain.sends, out, world_rank + 1);
    struct side r = side_of(chain.receives, in, world_rank);
    COLLECTIVE(form, Neighbor_allgather, neighbor_allgather, s.buffer, s.count, s.type, r.buffer,
               r.count, r.type, chain.comm);
    expect_block();
    COLLECTIVE(form, Neighbor_alltoall, neighbor_alltoall, s.buffer, s.count, s.type, r.buffer,
               r.count, r.type, chain.comm);
    expect_block();
    COLLECTIVE(form, Neighbor_allgatherv, neighbor_allgatherv, s.buffer, s.count, s.type, r.buffer,
               r.counts, r.displacements, r.type, chain.comm);
    expect_block();
    COLLECTIVE(form, Neighbor_alltoallv, neighbor_alltoallv, s.buffer, s.counts, s.displacements,
               s.type, r.buffer, r.counts, r.displacements, r.type, chain.comm);
    expect_block();
    COLLECTIVE(form, Neighbor_alltoallw, neighbor_alltoallw, s.buffer, s.counts, s.offsets, s.types,
               r.buffer, r.counts, r.offsets, r.types, chain.comm);
    expect_block();
}

static void pass_invalid_arguments(enum form form)
{
    expect(ATTEMPT(form, Neighbor_alltoall, neighbor_alltoall, out, -1, MPI_INT, in, 2, MPI_INT,
                   chain.comm) == MPI_ERR_COUNT,
           "a negative count was not rejected");
    expect(!chain.sends || ATTEMPT(form, Neighbor_alltoall, neighbor_alltoall, out, 1,
                                   MPI_DATATYPE_NULL, in, 1, MPI_INT, chain.comm) == MPI_ERR_TYPE,
           "MPI_DATATYPE_NULL was not rejected for an edge");
}

REPRODUCER(neighbor_arguments)
{
    if (world_size > MOST)
        give_up("neighbor_arguments needs at most %d ranks", MOST);
    chain = make_chain();
    MPI_Comm_set_errhandler(chain.comm, MPI_ERRORS_RETURN);
    for (int i = 0; i < MOST; i++) {
        out[i] = 100 * world_rank + i;
        in[i] = -1;
    }
    reach_defect();
    for (enum form form = 0; form < FORM_COUNT; form++) {
        pass_unequal_blocks(form);
        leave_unused_sides_unset(form);
        pass_invalid_arguments(form);
    }
    MUST(MPI_Comm_free(&chain.comm));
}
