/* SPDX-License-Identifier: BSD-3-Clause */
/* The bindings and topology components of Open MPI 4.1. */
#ifndef HOTFIX_HOST_SERIES_BINDINGS_H
#define HOTFIX_HOST_SERIES_BINDINGS_H

#include "common/host/headers.h"
#include "common/release.h"

#include <mpi-ext.h>

/* The persistent form of a collective. */
#define HOTFIX_PERSISTENT(Name) MPIX_##Name##_init

/* Whether that of MPI_Neighbor_alltoallv and _alltoallw rejects a null array for no neighbors. */
static inline bool hotfix_persistent_forms_need_arrays(struct hotfix_release release)
{
    (void)release;
    return true;
}

/* A topology component's query function. */
#define HOTFIX_TOPO_QUERY topoc_comm_query
#define HOTFIX_TOPO_QUERY_PARAMETERS const ompi_communicator_t *comm, int *priority, uint32_t type
#define HOTFIX_TOPO_QUERY_ARGUMENTS comm, priority, type

#endif
