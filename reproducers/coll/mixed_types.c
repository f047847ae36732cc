/* Ranks must agree on a type signature, not on how they describe it or where its data lies. */
#include "reproducers/coll/forms.h"

/* The root sends one large element, and the others receive plain ints. */
static void broadcast_one_element(enum form form)
{
    int count = 1 << 18, *data = ints_from(world_rank ? -count : 0, count);
    COLLECTIVE(form, Bcast, bcast, data, world_rank ? count : 1,
               world_rank ? MPI_INT : contiguous_ints(count), 0, MPI_COMM_WORLD);
    expect_ints_from(data, 0, count);
}

/* Each rank sends its share as one element of a type of its own. */
static void gather_unequal_elements(enum form form)
{
    int *counts = ints_from(0, world_size), *offsets = ints_from(0, world_size), total = 0;
    for (int rank = 0; rank < world_size; rank++) {
        counts[rank] = 2 << 2 * (rank % 4);
        offsets[rank] = total;
        total += counts[rank];
    }
    int *all = ints_from(-total, total), own = counts[world_rank];
    COLLECTIVE(form, Allgatherv, allgatherv, ints_from(offsets[world_rank], own), 1,
               contiguous_ints(own), all, counts, offsets, MPI_INT, MPI_COMM_WORLD);
    expect_ints_from(all, 0, total);
}

/* Plain ints become the columns of a matrix, and the root scatters them again. */
static void transpose(enum form form)
{
    enum {
        ROWS = 3
    };
    int own[ROWS], back[ROWS] = {0}, *matrix = ints_from(-1000, ROWS * world_size);
    for (int row = 0; row < ROWS; row++)
        own[row] = row * world_size + world_rank;
    MPI_Datatype column = column_type(ROWS, world_size);
    COLLECTIVE(form, Allgather, allgather, own, ROWS, MPI_INT, matrix, 1, column, MPI_COMM_WORLD);
    expect_ints_from(matrix, 0, ROWS * world_size);
    COLLECTIVE(form, Scatter, scatter, matrix, 1, column, back, ROWS, MPI_INT, 1, MPI_COMM_WORLD);
    for (int row = 0; row < ROWS; row++)
        EXPECT_EQUAL(back[row], own[row]);
}

/* Arguments: any of bcast, allgatherv and columns. */
REPRODUCER(mixed_types)
{
    need_ranks(2);
    for (enum form form = BLOCKING; form < FORM_COUNT; form++) {
        if (has_argument("bcast"))
            broadcast_one_element(form);
        if (has_argument("allgatherv"))
            gather_unequal_elements(form);
        if (has_argument("columns"))
            transpose(form);
    }
}

static void move_one_way_and_back(enum form form, int *out, int *in, int count, MPI_Datatype type)
{
    int last = world_size - 1, *all = scratch((size_t)world_size, sizeof *all);
    COLLECTIVE(form, Bcast, bcast, out, count, type, 0, MPI_COMM_WORLD);
    COLLECTIVE(form, Gather, gather, out, count, type, all, count, type, last, MPI_COMM_WORLD);
    COLLECTIVE(form, Scatter, scatter, all, count, type, in, count, type, last, MPI_COMM_WORLD);
    COLLECTIVE(form, Allgather, allgather, in, count, type, all, count, type, MPI_COMM_WORLD);
    *in = all[last];
}

/* No ints, and one element of an empty type, are the same signature. Such a call moves nothing,
 * and must not disturb the next. */
REPRODUCER(empty_signature)
{
    for (enum form form = BLOCKING; form < FORM_COUNT; form++) {
        int out = world_rank ? -1 : 5, in = -1;
        move_one_way_and_back(form, &out, &in, world_rank ? 0 : 1,
                              world_rank ? MPI_INT : contiguous_ints(0));
        move_one_way_and_back(form, &out, &in, 1, MPI_INT);
        EXPECT_EQUAL(in, 5);
    }
}

/* On an intercommunicator too, each rank may have its own type in the vector collectives. */
REPRODUCER(inter_vector_types)
{
    enum {
        ROW = 4
    };
    MPI_Comm inter = split_intercomm(1);
    int others = world_size - 1, root = first_as_root(1), count = world_rank % 2 ? ROW : 1;
    MPI_Datatype type = world_rank % 2 ? MPI_INT : contiguous_ints(ROW);
    int *counts = ints_from(0, others), *offsets = ints_from(0, others), none = 0;
    for (int peer = 0; peer < others; peer++) {
        counts[peer] = ROW;
        offsets[peer] = ROW * peer;
    }
    for (enum form form = BLOCKING; form < FORM_COUNT; form++) {
        int own[ROW] = {0}, *gathered = ints_from(-99, ROW * others);
        int *all = ints_from(-99, ROW * others);
        COLLECTIVE(form, Scatterv, scatterv, ints_from(0, ROW * others), counts, offsets, MPI_INT,
                   own, count, type, root, inter);
        COLLECTIVE(form, Gatherv, gatherv, own, count, type, gathered, counts, offsets, MPI_INT,
                   root, inter);
        COLLECTIVE(form, Allgatherv, allgatherv, own, world_rank ? count : 0, type, all,
                   world_rank ? &none : counts, offsets, MPI_INT, inter);
        expect_ints_from(own, ROW * (world_rank - 1), world_rank ? ROW : 0);
        expect_ints_from(gathered, 0, world_rank ? 0 : ROW * others);
        expect_ints_from(all, 0, world_rank ? 0 : ROW * others);
    }
}
