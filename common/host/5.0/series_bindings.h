/* SPDX-License-Identifier: BSD-3-Clause */
/* The bindings and topology components of Open MPI 5.0. */
#ifndef HOTFIX_HOST_SERIES_BINDINGS_H
#define HOTFIX_HOST_SERIES_BINDINGS_H

#include "common/host/headers.h"
#include "common/release.h"

/* The persistent form of a collective. */
#define HOTFIX_PERSISTENT(Name) MPI_##Name##_init

/* Whether that of MPI_Neighbor_alltoallv and _alltoallw rejects a null array for no neighbors. */
static inline bool hotfix_persistent_forms_need_arrays(struct hotfix_release release)
{
    return release.patch <= 3;
}

/* A topology component's query function. */
#define HOTFIX_TOPO_QUERY topoc_query
#define HOTFIX_TOPO_QUERY_PARAMETERS \
    const ompi_communicator_t *comm, const ompi_group_t *group, int *priority, uint32_t type
#define HOTFIX_TOPO_QUERY_ARGUMENTS comm, group, priority, type

#endif
