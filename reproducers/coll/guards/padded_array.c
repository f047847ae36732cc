/* SPDX-License-Identifier: BSD-3-Clause */
/* A collective on a large buffer with gaps takes little memory. */
#include "reproducers/coll/lib/samples.h"

enum {
    MOST_GROWTH = 16 * MIB
};

/* Arguments: any of bcast, gather, scatter and allgather, which stock does without scratch memory
 * on two ranks. Each works in place on an array of 96 MiB. */
REPRODUCER(padded_array)
{
    const size_t stride = sizeof(struct sample);
    const int each = 96 * MIB / (int)stride / world_size, all = each * world_size;
    MPI_Datatype type = sample_type((MPI_Aint)stride);
    char *data = scratch((size_t)all, stride);
    void *own = world_rank ? data + (size_t)(world_rank * each) * stride : MPI_IN_PLACE;
    write_samples(data, stride, 0, all, true);
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    long before = peak_bytes();
    if (has_argument("bcast")) {
        write_samples(data, stride, 0, all, world_rank > 0);
        MUST(MPI_Bcast(data, all, type, 0, MPI_COMM_WORLD));
        expect_samples(data, stride, 0, all);
    }
    if (has_argument("scatter")) {
        write_samples(data, stride, 0, all, world_rank > 0);
        MUST(MPI_Scatter(data, each, type, own, each, type, 0, MPI_COMM_WORLD));
        expect_samples(data, stride, world_rank * each, each);
    }
    if (has_argument("gather")) {
        write_samples(data, stride, 0, all, true);
        write_samples(data, stride, world_rank * each, each, false);
        MUST(MPI_Gather(own, each, type, data, each, type, 0, MPI_COMM_WORLD));
        expect_samples(data, stride, 0, world_rank ? 0 : all);
    }
    if (has_argument("allgather")) {
        write_samples(data, stride, 0, all, true);
        write_samples(data, stride, world_rank * each, each, false);
        MUST(MPI_Allgather(MPI_IN_PLACE, 0, type, data, each, type, MPI_COMM_WORLD));
        expect_samples(data, stride, 0, all);
    }
    expect(peak_bytes() - before <= MOST_GROWTH, "the peak of memory rose by %ld MiB",
           (peak_bytes() - before) / MIB);
}
