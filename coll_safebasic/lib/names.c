/* SPDX-License-Identifier: BSD-3-Clause */
#include "coll_safebasic/lib/names.h"

#include <string.h>

static const char *const names[KIND_COUNT][FORM_COUNT] = {
    [ALLGATHER] = {"MPI_Allgather", "MPI_Iallgather", "MPI_Allgather_init"},
    [ALLGATHERV] = {"MPI_Allgatherv", "MPI_Iallgatherv", "MPI_Allgatherv_init"},
    [ALLREDUCE] = {"MPI_Allreduce", "MPI_Iallreduce", "MPI_Allreduce_init"},
    [ALLTOALL] = {"MPI_Alltoall", "MPI_Ialltoall", "MPI_Alltoall_init"},
    [ALLTOALLV] = {"MPI_Alltoallv", "MPI_Ialltoallv", "MPI_Alltoallv_init"},
    [ALLTOALLW] = {"MPI_Alltoallw", "MPI_Ialltoallw", "MPI_Alltoallw_init"},
    [BARRIER] = {"MPI_Barrier", "MPI_Ibarrier", "MPI_Barrier_init"},
    [BCAST] = {"MPI_Bcast", "MPI_Ibcast", "MPI_Bcast_init"},
    [EXSCAN] = {"MPI_Exscan", "MPI_Iexscan", "MPI_Exscan_init"},
    [GATHER] = {"MPI_Gather", "MPI_Igather", "MPI_Gather_init"},
    [GATHERV] = {"MPI_Gatherv", "MPI_Igatherv", "MPI_Gatherv_init"},
    [REDUCE] = {"MPI_Reduce", "MPI_Ireduce", "MPI_Reduce_init"},
    [REDUCE_SCATTER] = {"MPI_Reduce_scatter", "MPI_Ireduce_scatter", "MPI_Reduce_scatter_init"},
    [REDUCE_SCATTER_BLOCK] = {"MPI_Reduce_scatter_block", "MPI_Ireduce_scatter_block",
                              "MPI_Reduce_scatter_block_init"},
    [SCAN] = {"MPI_Scan", "MPI_Iscan", "MPI_Scan_init"},
    [SCATTER] = {"MPI_Scatter", "MPI_Iscatter", "MPI_Scatter_init"},
    [SCATTERV] = {"MPI_Scatterv", "MPI_Iscatterv", "MPI_Scatterv_init"},
    [NEIGHBOR_ALLGATHER] = {"MPI_Neighbor_allgather", "MPI_Ineighbor_allgather",
                            "MPI_Neighbor_allgather_init"},
    [NEIGHBOR_ALLGATHERV] = {"MPI_Neighbor_allgatherv", "MPI_Ineighbor_allgatherv",
                             "MPI_Neighbor_allgatherv_init"},
    [NEIGHBOR_ALLTOALL] = {"MPI_Neighbor_alltoall", "MPI_Ineighbor_alltoall",
                           "MPI_Neighbor_alltoall_init"},
    [NEIGHBOR_ALLTOALLV] = {"MPI_Neighbor_alltoallv", "MPI_Ineighbor_alltoallv",
                            "MPI_Neighbor_alltoallv_init"},
    [NEIGHBOR_ALLTOALLW] = {"MPI_Neighbor_alltoallw", "MPI_Ineighbor_alltoallw",
                            "MPI_Neighbor_alltoallw_init"},
};

const char *safebasic_kind_name(enum kind kind)
{
    return names[kind][NONBLOCKING] + strlen("MPI_I");
}

const char *safebasic_call_name(enum kind kind, enum form form)
{
    return names[kind][form];
}
