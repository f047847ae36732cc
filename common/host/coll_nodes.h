/* SPDX-License-Identifier: BSD-3-Clause */
/* On which nodes a communicator's ranks run. No message is sent. */
#ifndef HOTFIX_HOST_COLL_NODES_H
#define HOTFIX_HOST_COLL_NODES_H

#include "common/host/host.h"

/* The lowest rank of `comm` that runs on this node. */
int hotfix_coll_first_on_node(ompi_communicator_t *comm);

/* Gives the same for each rank's node, from what the launcher told this process at start-up. That
 * takes one lookup for each rank, the first time that it is met. False if some rank's node is not
 * known, as for a rank of another job. */
bool hotfix_coll_first_on_each_node(ompi_communicator_t *comm, int *firsts);

/* Call when MPI ends. */
void hotfix_coll_forget_nodes(void);

#endif
