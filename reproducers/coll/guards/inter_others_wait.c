/* SPDX-License-Identifier: BSD-3-Clause */
/* Each of coll/basic's collectives on an intercommunicator, apart from the scatter, is done with
 * its buffers when it returns. The blocks are too large to leave eagerly, and one group comes late.
 * With groups of one, or counts of 0, some of them wait on no request at all. */
#include "reproducers/coll/lib/forms.h"

enum collective {
    ALLGATHER,
    ALLGATHERV,
    ALLTOALL,
    ALLTOALLV,
    ALLTOALLW,
    REDUCE_SCATTER,
    REDUCE_SCATTER_BLOCK,
    ALLREDUCE,
    REDUCE,
    GATHER,
    GATHERV,
    SCATTERV,
    BCAST,
    COLLECTIVE_COUNT
};

enum {
    LARGE = 1 << 15,
    MOST_RANKS = 8
};

/* Returns the number of blocks received. */
static int call(enum collective collective, int *out, int *in, int count, int root, MPI_Comm inter)
{
    int peers, counts[MOST_RANKS], offsets[MOST_RANKS], bytes[MOST_RANKS], shares[MOST_RANKS];
    MPI_Datatype types[MOST_RANKS];
    MPI_Comm_remote_size(inter, &peers);
    for (int i = 0; i < MOST_RANKS; i++) {
        counts[i] = count;
        offsets[i] = i * count;
        bytes[i] = offsets[i] * (int)sizeof(int);
        shares[i] = count * peers;
        types[i] = MPI_INT;
    }
    switch (collective) {
    case ALLGATHER:
        MUST(MPI_Allgather(out, count, MPI_INT, in, count, MPI_INT, inter));
        return peers;
    case ALLGATHERV:
        MUST(MPI_Allgatherv(out, count, MPI_INT, in, counts, offsets, MPI_INT, inter));
        return peers;
    case ALLTOALL:
        MUST(MPI_Alltoall(out, count, MPI_INT, in, count, MPI_INT, inter));
        return peers;
    case ALLTOALLV:
        MUST(MPI_Alltoallv(out, counts, offsets, MPI_INT, in, counts, offsets, MPI_INT, inter));
        return peers;
    case ALLTOALLW:
        MUST(MPI_Alltoallw(out, counts, bytes, types, in, counts, bytes, types, inter));
        return peers;
    case REDUCE_SCATTER:
        MUST(MPI_Reduce_scatter(out, in, shares, MPI_INT, MPI_MAX, inter));
        return peers;
    case REDUCE_SCATTER_BLOCK:
        MUST(MPI_Reduce_scatter_block(out, in, shares[0], MPI_INT, MPI_MAX, inter));
        return peers;
    case ALLREDUCE:
        MUST(MPI_Allreduce(out, in, count, MPI_INT, MPI_MAX, inter));
        return 1;
    case REDUCE:
        MUST(MPI_Reduce(out, in, count, MPI_INT, MPI_MAX, root, inter));
        return root == MPI_ROOT;
    case GATHER:
        MUST(MPI_Gather(out, count, MPI_INT, in, count, MPI_INT, root, inter));
        return root == MPI_ROOT ? peers : 0;
    case GATHERV:
        MUST(MPI_Gatherv(out, count, MPI_INT, in, counts, offsets, MPI_INT, root, inter));
        return root == MPI_ROOT ? peers : 0;
    case SCATTERV:
        MUST(MPI_Scatterv(out, counts, offsets, MPI_INT, in, count, MPI_INT, root, inter));
        return root >= 0;
    default:
        MUST(MPI_Bcast(root == MPI_ROOT ? out : in, count, MPI_INT, root, inter));
        return root >= 0;
    }
}

static void check(enum collective collective, int count, int cut, MPI_Comm inter)
{
    static int out[LARGE * MOST_RANKS * MOST_RANKS / 4], in[LARGE * MOST_RANKS];
    size_t length = (size_t)count * (size_t)cut * (size_t)(world_size - cut);
    bool late = world_rank >= cut;
    for (size_t i = 0; i < length; i++)
        out[i] = 1 + late;
    memset(in, 0, (size_t)count * (size_t)world_size * sizeof *in);
    if (late && count > 0)
        usleep(10000);
    int blocks = call(collective, out, in, count, first_as_root(cut), inter);
    memset(out, 0xff, length * sizeof *out);
    for (int i = 0; i < blocks * count; i++)
        expect(in[i] == 2 - late, "collective %d delivered %d", collective, in[i]);
    MUST(MPI_Barrier(inter));
}

REPRODUCER(inter_others_wait)
{
    if (world_size > MOST_RANKS)
        give_up("inter_others_wait takes at most %d ranks", MOST_RANKS);
    for (int cut = 1; cut < world_size; cut++)
        for (enum collective collective = 0; collective < COLLECTIVE_COUNT; collective++) {
            /* A new one each time, so that no earlier call has left requests behind. */
            MPI_Comm inter = split_intercomm(cut);
            check(collective, LARGE, cut, inter);
            check(collective, 0, cut, inter);
            MPI_Comm_free(&inter);
        }
}
