/* SPDX-License-Identifier: BSD-3-Clause */
/* Four reproducers again, through the large-count calls. Each is named ID_c here. */
#include "reproducers/harness.h"

#if MPI_VERSION >= 4

#define LARGE_BINDINGS
#undef REPRODUCER
#define REPRODUCER(name) REPRODUCER_STARTED(name##_c, WITH_ONE_THREAD)

#define MPI_Pack MPI_Pack_c
#define MPI_Unpack MPI_Unpack_c
#define MPI_Bcast MPI_Bcast_c
#define MPI_Ibcast MPI_Ibcast_c
#define MPI_Bcast_init MPI_Bcast_init_c
#define MPI_Reduce MPI_Reduce_c
#define MPI_Ireduce MPI_Ireduce_c
#define MPI_Reduce_init MPI_Reduce_init_c
#define MPI_Neighbor_allgather MPI_Neighbor_allgather_c
#define MPI_Ineighbor_allgather MPI_Ineighbor_allgather_c
#define MPI_Neighbor_allgather_init MPI_Neighbor_allgather_init_c
#define MPI_Neighbor_allgatherv MPI_Neighbor_allgatherv_c
#define MPI_Ineighbor_allgatherv MPI_Ineighbor_allgatherv_c
#define MPI_Neighbor_allgatherv_init MPI_Neighbor_allgatherv_init_c
#define MPI_Neighbor_alltoall MPI_Neighbor_alltoall_c
#define MPI_Ineighbor_alltoall MPI_Ineighbor_alltoall_c
#define MPI_Neighbor_alltoall_init MPI_Neighbor_alltoall_init_c
#define MPI_Neighbor_alltoallv MPI_Neighbor_alltoallv_c
#define MPI_Ineighbor_alltoallv MPI_Ineighbor_alltoallv_c
#define MPI_Neighbor_alltoallv_init MPI_Neighbor_alltoallv_init_c
#define MPI_Neighbor_alltoallw MPI_Neighbor_alltoallw_c
#define MPI_Ineighbor_alltoallw MPI_Ineighbor_alltoallw_c
#define MPI_Neighbor_alltoallw_init MPI_Neighbor_alltoallw_init_c

// NOLINTBEGIN(bugprone-suspicious-include)
#include "reproducers/hook/neighbor_allgather_one_way.c"
#include "reproducers/hook/neighbor_arguments.c"
#include "reproducers/hook/null_empty_buffers.c"
#include "reproducers/hook/proc_null_arguments.c"
// NOLINTEND(bugprone-suspicious-include)

#endif
