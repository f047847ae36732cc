/* SPDX-License-Identifier: BSD-3-Clause */
/* Each count must fit in an int, but their sum need not, and nor need a block's size in bytes.
 * Only the ends of the blocks are marked, so that the pages between are never written twice. */
#include "reproducers/coll/lib/forms.h"

#include <limits.h>

/* Bytes for each rank, so that the total just passes 2^31. */
static int share;

static unsigned char *marked_blocks(int blocks, int first_mark)
{
    unsigned char *data = calloc((size_t)blocks, (size_t)share);
    if (!data)
        give_up("no memory for %d blocks of %d bytes", blocks, share);
    for (size_t block = 0; first_mark && block < (size_t)blocks; block++)
        data[block * (size_t)share] = data[(block + 1) * (size_t)share - 1] =
            (unsigned char)((size_t)first_mark + block);
    return data;
}

static void expect_marks(const unsigned char *data, int blocks, int first_mark)
{
    for (size_t block = 0; block < (size_t)blocks; block++) {
        EXPECT_EQUAL(data[block * (size_t)share], (size_t)first_mark + block);
        EXPECT_EQUAL(data[(block + 1) * (size_t)share - 1], (size_t)first_mark + block);
    }
}

static void scatter_maxima(enum form form, bool in_blocks)
{
    unsigned char *out = marked_blocks(world_size, 1 + world_rank), *in = marked_blocks(1, 0);
    int *counts = ints_from(0, world_size);
    for (int rank = 0; rank < world_size; rank++)
        counts[rank] = share;
    reach_defect();
    if (in_blocks)
        COLLECTIVE(form, Reduce_scatter_block, reduce_scatter_block, out, in, share, MPI_UINT8_T,
                   MPI_MAX, MPI_COMM_WORLD);
    else
        COLLECTIVE(form, Reduce_scatter, reduce_scatter, out, in, counts, MPI_UINT8_T, MPI_MAX,
                   MPI_COMM_WORLD);
    expect_marks(in, 1, world_size + world_rank);
    free(out);
    free(in);
}

/* World rank 0 is one group, and collects from or deals to the other. */
static void gather_and_deal(enum form form)
{
    MPI_Comm inter = split_intercomm(1);
    int peers = world_size - 1, root = first_as_root(1), own = world_rank ? share : 0;
    int *counts = ints_from(0, peers), *offsets = ints_from(0, peers);
    for (int peer = 0; peer < peers; peer++) {
        counts[peer] = share;
        offsets[peer] = peer * share;
    }
    unsigned char *data = marked_blocks(world_rank ? 1 : peers, world_rank);
    reach_defect();
    COLLECTIVE(form, Gatherv, gatherv, data, own, MPI_BYTE, data, counts, offsets, MPI_BYTE, root,
               inter);
    expect_marks(data, world_rank ? 0 : peers, 1);
    if (world_rank)
        data[0] = data[share - 1] = 0;
    COLLECTIVE(form, Scatter, scatter, data, share, MPI_BYTE, data, share, MPI_BYTE, root, inter);
    expect_marks(data, world_rank ? 1 : 0, world_rank);
    free(data);
}

/* The root of the broadcast counts the data in ints, and the others in blocks. */
static void gather_everywhere(enum form form)
{
    unsigned char *out = marked_blocks(1, 1 + world_rank), *all = marked_blocks(world_size, 0);
    reach_defect();
    COLLECTIVE(form, Allgather, allgather, out, share, MPI_BYTE, all, share, MPI_BYTE,
               MPI_COMM_WORLD);
    expect_marks(all, world_size, 1);
    if (world_rank)
        all[0] = all[(size_t)world_size * (size_t)share - 1] = 0;
    COLLECTIVE(form, Bcast, bcast, all, world_rank ? world_size : share / 4 * world_size,
               world_rank ? contiguous_ints(share / 4) : MPI_INT, 0, MPI_COMM_WORLD);
    expect_marks(all, world_size, 1);
    free(out);
    free(all);
}

/* On an intercommunicator world rank 0 is one group, and sends nothing. */
static void gather_vectors(enum form form, bool inter)
{
    int senders = world_size - inter, *counts = ints_from(0, senders), *at = ints_from(0, senders);
    bool sends = !inter || world_rank > 0, receives = !inter || world_rank == 0;
    for (int sender = 0; sender < senders; sender++) {
        counts[sender] = receives ? share : 0;
        at[sender] = sender * share;
    }
    unsigned char *out = marked_blocks(1, world_rank + !inter), *all = marked_blocks(senders, 0);
    MPI_Comm comm = inter ? split_intercomm(1) : MPI_COMM_WORLD;
    reach_defect();
    COLLECTIVE(form, Allgatherv, allgatherv, out, sends ? share : 0, MPI_BYTE, all, counts, at,
               MPI_BYTE, comm);
    expect_marks(all, receives ? senders : 0, 1);
    free(out);
    free(all);
}

/* Arguments: any of reduce_scatter, block, allgather, allgatherv and inter; "i" or "persistent" for
 * that form. */
REPRODUCER(coll_large_totals)
{
    enum form form = has_argument("i") ? NONBLOCKING : BLOCKING;
    form = has_argument("persistent") ? PERSISTENT : form;
    need_ranks(has_argument("inter") ? 3 : 2);
    allow_slow_steps(5);
    share = (INT_MAX / (world_size - has_argument("inter")) / 8 + 2) * 8;
    if (has_argument("reduce_scatter") || has_argument("block"))
        scatter_maxima(form, has_argument("block"));
    if (has_argument("allgather"))
        gather_everywhere(form);
    if (has_argument("allgatherv"))
        gather_vectors(form, has_argument("inter"));
    if (has_argument("inter"))
        gather_and_deal(form);
}
