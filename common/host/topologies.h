/* SPDX-License-Identifier: BSD-3-Clause */
/* A communicator's topology. */
#ifndef HOTFIX_HOST_TOPOLOGIES_H
#define HOTFIX_HOST_TOPOLOGIES_H

#include "common/host/host.h"

#include "ompi/mca/topo/base/base.h"

/* Its place in the communicator, which holds a reference to it or NULL. */
static inline mca_topo_base_module_t **hotfix_comm_topology(ompi_communicator_t *comm)
{
    return &HOTFIX_COMM_FIELD(comm, c_topo);
}

struct hotfix_degrees {
    int in, out;
};

/* This rank's numbers of neighbors. Both are -1 if `comm` is invalid or has no topology. */
static inline struct hotfix_degrees hotfix_degrees_in(ompi_communicator_t *comm)
{
    struct hotfix_degrees degrees = {-1, -1};
    if (!ompi_comm_invalid(comm) && OMPI_COMM_IS_TOPO(comm))
        mca_topo_base_neighbor_count(comm, &degrees.in, &degrees.out);
    return degrees;
}

#endif
