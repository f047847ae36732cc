/* SPDX-License-Identifier: BSD-3-Clause */
#include "reproducers/known/lib/partitioned.h"

#if OMPI_MAJOR_VERSION < 5
static int missing(int unused, ...)
{
    (void)unused;
    give_up("this MPI lacks partitioned communication");
}
#define MPI_Psend_init(...) missing(0, __VA_ARGS__)
#define MPI_Precv_init(...) missing(0, __VA_ARGS__)
#define MPI_Pready_range(...) missing(0, __VA_ARGS__)
#define MPI_Parrived(...) missing(0, __VA_ARGS__)
#endif

struct transfer prepare_transfer(int peer, int count, MPI_Datatype type, MPI_Comm comm)
{
    struct transfer transfer;
    need_ranks(2);
    if (world_rank == 0) {
        transfer.buffer = ints_from(1, BUFFER_INTS);
        MUST(MPI_Psend_init(transfer.buffer, PARTITIONS, count, type, peer, PARTITIONED_TAG, comm,
                            MPI_INFO_NULL, &transfer.request));
    } else {
        transfer.buffer = scratch(BUFFER_INTS, sizeof(int));
        MUST(MPI_Precv_init(transfer.buffer, PARTITIONS, count, type, peer, PARTITIONED_TAG, comm,
                            MPI_INFO_NULL, &transfer.request));
    }
    return transfer;
}

bool complete_transfer(struct transfer transfer, int ints, int stride)
{
    bool is_right = true;
    MUST(MPI_Start(&transfer.request));
    if (world_rank == 0)
        MUST(MPI_Pready_range(0, PARTITIONS - 1, transfer.request));
    MUST(MPI_Wait(&transfer.request, MPI_STATUS_IGNORE));
    MUST(MPI_Request_free(&transfer.request));
    for (int i = 0; i < ints * stride; i += stride)
        is_right &= transfer.buffer[i] == i + 1;
    return is_right;
}

bool first_partition_arrived(struct transfer transfer)
{
    int arrived = false;
    MUST(MPI_Parrived(transfer.request, 0, &arrived));
    return arrived;
}
