/* SPDX-License-Identifier: BSD-3-Clause */
/* A long broadcast arrives whole. The even ranks have padded samples, and the odd ones a single
 * dense element. A persistent broadcast runs twice. */
#include "reproducers/coll/lib/samples.h"

REPRODUCER(long_mixed_broadcast)
{
    const int count = 20 * MIB / SAMPLE_BYTES;
    size_t stride = world_rank % 2 ? SAMPLE_BYTES : sizeof(struct sample);
    MPI_Datatype type = sample_type((MPI_Aint)stride);
    if (world_rank % 2) {
        MPI_Type_contiguous(count, type, &type);
        MPI_Type_commit(&type);
    }
    char *data = scratch((size_t)count, stride);
    for (enum form form = BLOCKING; form < FORM_COUNT; form++) {
        int root = form == NONBLOCKING, status;
        MPI_Request request;
        write_samples(data, stride, 0, count, world_rank != root);
        reach_defect();
        status = BEGIN(form, &request, Bcast, bcast, data, world_rank % 2 ? 1 : count, type, root,
                       MPI_COMM_WORLD);
        if (form == PERSISTENT) {
            MUST(MPI_Start(&request));
            MUST(MPI_Wait(&request, MPI_STATUS_IGNORE));
            write_samples(data, stride, 0, count, world_rank != root);
        }
        MUST(finish_call(form, status, &request));
        expect_samples(data, stride, 0, count);
    }
}
