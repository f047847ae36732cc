/* SPDX-License-Identifier: BSD-3-Clause */
#include "tests/coll/draws/call.h"

struct arguments {
    void *address;
    int count;
    MPI_Datatype type;
    const int *counts, *offsets;
    const MPI_Aint *wide_offsets;
    const MPI_Datatype *types;
};

static int junk(const struct trial *trial, int limit, unsigned what)
{
    return pick(limit, (unsigned)trial->draw.junk, (unsigned)trial->self, what);
}

static struct arguments arguments_for(const struct trial *trial, const struct buffer *buffer,
                                      bool matters)
{
    struct arguments arguments = {buffer->address, buffer->counts[0], buffer->types[0],
                                  buffer->counts,  buffer->offsets,   buffer->wide_offsets,
                                  buffer->types};
    if (!matters && trial->draw.junk) {
        const MPI_Datatype types[] = {MPI_DATATYPE_NULL, MPI_DOUBLE, (MPI_Datatype)0};
        char *nowhere = buffer == &trial->send ? (char *)64 : (char *)128;
        arguments = (struct arguments){junk(trial, 2, 0) ? nowhere : NULL,
                                       junk(trial, 2, 1) * junk(trial, 100000, 2),
                                       .type = types[junk(trial, 3, 3)]};
    }
    if (!matters && trial->in_place)
        arguments.address = MPI_IN_PLACE;
    return arguments;
}

static int root_argument(const struct trial *trial)
{
    struct group peers = peer_group(trial->members, trial->self);
    int rank = trial->draw.root - peers.first;
    if (rank >= 0 && rank < peers.size)
        return rank;
    return trial->draw.root == trial->self ? MPI_ROOT : MPI_PROC_NULL;
}

/* The bindings check the type and operation even at MPI_PROC_NULL, so only the count is junk. */
static int begin_reduction(struct trial *trial, void *out, void *in, MPI_Op op, MPI_Comm comm,
                           MPI_Request *request)
{
    int form = trial->draw.form, root = root_argument(trial), *shares = trial->shares;
    MPI_Datatype type = trial->receive.types[0];
    bool hollow = trial->receive.description.grain == 0;
    for (int rank = 0; rank < own_group(trial->members, trial->self).size; rank++)
        shares[rank] =
            hollow ? peer_group(trial->members, trial->self).size : share_of(trial, rank);
    int count = hollow ? 1 : shares[0];
    switch (trial->draw.kind) {
    case REDUCE:
        if (root == MPI_PROC_NULL && trial->draw.junk)
            count = junk(trial, 2, 4);
        /* MPI_BOTTOM is NULL, and the bindings refuse two equal buffers. */
        if (in == out && !trial->receives)
            in = (void *)128;
        return BEGIN(form, request, Reduce, reduce, out, in, count, type, op, root, comm);
    case ALLREDUCE:
        return BEGIN(form, request, Allreduce, allreduce, out, in, count, type, op, comm);
    case SCAN:
        return BEGIN(form, request, Scan, scan, out, in, count, type, op, comm);
    case EXSCAN:
        return BEGIN(form, request, Exscan, exscan, out, in, count, type, op, comm);
    case REDUCE_SCATTER_BLOCK:
        return BEGIN(form, request, Reduce_scatter_block, reduce_scatter_block, out, in, shares[0],
                     type, op, comm);
    default:
        return BEGIN(form, request, Reduce_scatter, reduce_scatter, out, in, shares, type, op,
                     comm);
    }
}

#define COUNTED(side) (side).address, (side).count, (side).type
#define VECTOR(side) (side).address, (side).counts, (side).offsets, (side).type
#define WITH_TYPES(side, offsets) (side).address, (side).counts, (side).offsets, (side).types

int begin_call(struct trial *trial, MPI_Op op, MPI_Comm comm, MPI_Request *request)
{
    struct arguments out = arguments_for(trial, &trial->send, trial->sends);
    struct arguments in = arguments_for(trial, &trial->receive, trial->receives);
    int form = trial->draw.form, root = root_argument(trial);
    switch (trial->draw.kind) {
    case BARRIER:
        return BEGIN(form, request, Barrier, barrier, comm);
    case BCAST:
        in.type = trial->receive.types[0];
        in = trial->sends ? out : in;
        return BEGIN(form, request, Bcast, bcast, COUNTED(in), root, comm);
    case GATHER:
        return BEGIN(form, request, Gather, gather, COUNTED(out), COUNTED(in), root, comm);
    case GATHERV:
        return BEGIN(form, request, Gatherv, gatherv, COUNTED(out), VECTOR(in), root, comm);
    case SCATTER:
        return BEGIN(form, request, Scatter, scatter, COUNTED(out), COUNTED(in), root, comm);
    case SCATTERV:
        return BEGIN(form, request, Scatterv, scatterv, VECTOR(out), COUNTED(in), root, comm);
    case ALLGATHER:
        return BEGIN(form, request, Allgather, allgather, COUNTED(out), COUNTED(in), comm);
    case ALLGATHERV:
        return BEGIN(form, request, Allgatherv, allgatherv, COUNTED(out), VECTOR(in), comm);
    case ALLTOALL:
        return BEGIN(form, request, Alltoall, alltoall, COUNTED(out), COUNTED(in), comm);
    case ALLTOALLV:
        return BEGIN(form, request, Alltoallv, alltoallv, VECTOR(out), VECTOR(in), comm);
    case ALLTOALLW:
        return BEGIN(form, request, Alltoallw, alltoallw, WITH_TYPES(out, offsets),
                     WITH_TYPES(in, offsets), comm);
    case NEIGHBOR_ALLGATHER:
        return BEGIN(form, request, Neighbor_allgather, neighbor_allgather, COUNTED(out),
                     COUNTED(in), comm);
    case NEIGHBOR_ALLGATHERV:
        return BEGIN(form, request, Neighbor_allgatherv, neighbor_allgatherv, COUNTED(out),
                     VECTOR(in), comm);
    case NEIGHBOR_ALLTOALL:
        return BEGIN(form, request, Neighbor_alltoall, neighbor_alltoall, COUNTED(out), COUNTED(in),
                     comm);
    case NEIGHBOR_ALLTOALLV:
        return BEGIN(form, request, Neighbor_alltoallv, neighbor_alltoallv, VECTOR(out), VECTOR(in),
                     comm);
    case NEIGHBOR_ALLTOALLW:
        return BEGIN(form, request, Neighbor_alltoallw, neighbor_alltoallw,
                     WITH_TYPES(out, wide_offsets), WITH_TYPES(in, wide_offsets), comm);
    default:
        return begin_reduction(trial, out.address, in.address, op, comm, request);
    }
}
