/* SPDX-License-Identifier: BSD-3-Clause */
/* Calls that stock gets right, so that a test can compare a job on stock with a fixed one. */
#include "reproducers/coll/lib/forms.h"

#include <stdint.h>

enum {
    LONGEST = 70000 /* doubles in a block: past stock's segment sizes */
};

static const int lengths[] = {1, 9, 3000, LONGEST};
static double *out, *in;

/* Of such different magnitudes that a sum's last bits show its order. */
static void make_operands(void)
{
    size_t count = (size_t)LONGEST * (size_t)world_size * (size_t)world_size;
    out = scratch(count, sizeof *out);
    in = scratch(count, sizeof *in);
    uint64_t state = (uint64_t)world_rank;
    for (size_t i = 0; i < count; i++) {
        state = state * UINT64_C(6364136223846793005) + 1;
        out[i] = (double)(state >> 12) / (double)(1 + (state >> 20) % 1000003);
    }
}

static void print_result(const char *name, const char *comm, enum form form, int count)
{
    uint64_t digest = 0;
    for (int i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &in[i], sizeof bits);
        digest = (digest ^ bits) * UINT64_C(0x9e3779b97f4a7c15);
        in[i] = 0;
    }
    /* One rank prints, since mpirun may tear the lines of several. */
    if (world_rank > 0)
        MPI_Send(&digest, 1, MPI_UINT64_T, 0, 0, MPI_COMM_WORLD);
    for (int rank = 0; world_rank == 0 && rank < world_size; rank++) {
        if (rank > 0)
            MPI_Recv(&digest, 1, MPI_UINT64_T, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        printf("BITS %s %s form %d count %d rank %d: %jx\n", name, comm, form, count, rank,
               (uintmax_t)digest);
    }
}

#define SUM(Name, name, results, amount, ...)                                            \
    do {                                                                                 \
        COLLECTIVE(form, Name, name, out, in, amount, MPI_DOUBLE, MPI_SUM, __VA_ARGS__); \
        print_result(#name, comm == MPI_COMM_WORLD ? "intra" : "inter", form, results);  \
    } while (0)

/* On an intercommunicator each share is a multiple of the other group's size. */
static void sum_in_every_way(enum form form, int count, MPI_Comm comm, int root, int multiple)
{
    int share = count * multiple, *shares = ints_from(0, world_size);
    for (int rank = 0; rank < world_size; rank++)
        shares[rank] = share;
    SUM(Allreduce, allreduce, count, count, comm);
    SUM(Reduce, reduce, world_rank ? 0 : count, count, root, comm);
    SUM(Reduce_scatter, reduce_scatter, share, shares, comm);
    SUM(Reduce_scatter_block, reduce_scatter_block, share, share, comm);
    if (comm != MPI_COMM_WORLD)
        return;
    SUM(Scan, scan, count, count, comm);
    SUM(Exscan, exscan, world_rank ? count : 0, count, comm);
}

REPRODUCER(sums)
{
    int cut = world_size / 2, peers;
    MPI_Comm inter = split_intercomm(cut);
    MPI_Comm_remote_size(inter, &peers);
    make_operands();
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++)
        for (enum form form = BLOCKING; form < FORM_COUNT; form++) {
            sum_in_every_way(form, lengths[i], MPI_COMM_WORLD, 0, 1);
            if (has_argument("inter"))
                sum_in_every_way(form, lengths[i], inter, first_as_root(cut), peers);
        }
}

static void move_in_every_way(enum form form, int count, MPI_Datatype type)
{
    MPI_Comm comm = MPI_COMM_WORLD;
    int *counts = ints_from(0, world_size), *at = ints_from(0, world_size);
    for (int rank = 0; rank < world_size; rank++) {
        counts[rank] = count;
        at[rank] *= count;
    }
    COLLECTIVE(form, Barrier, barrier, comm);
    COLLECTIVE(form, Bcast, bcast, out, count, type, 1, comm);
    COLLECTIVE(form, Gather, gather, out, count, type, in, count, type, 1, comm);
    COLLECTIVE(form, Scatter, scatter, out, count, type, in, count, type, 1, comm);
    COLLECTIVE(form, Allgather, allgather, out, count, type, in, count, type, comm);
    COLLECTIVE(form, Alltoall, alltoall, out, count, type, in, count, type, comm);
    COLLECTIVE(form, Alltoall, alltoall, MPI_IN_PLACE, count, type, in, count, type, comm);
    COLLECTIVE(form, Gatherv, gatherv, out, count, type, in, counts, at, type, 1, comm);
    COLLECTIVE(form, Scatterv, scatterv, out, counts, at, type, in, count, type, 1, comm);
    COLLECTIVE(form, Allgatherv, allgatherv, out, count, type, in, counts, at, type, comm);
    COLLECTIVE(form, Alltoallv, alltoallv, out, counts, at, type, in, counts, at, type, comm);
}

REPRODUCER(moves)
{
    need_ranks(2);
    make_operands();
    MPI_Datatype derived = contiguous_ints(2);
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++)
        for (enum form form = BLOCKING; form < FORM_COUNT; form++)
            move_in_every_way(form, lengths[i], i % 2 ? derived : MPI_DOUBLE);
}
