/* SPDX-License-Identifier: BSD-3-Clause */
/* The one-sided fixes' other uses of Open MPI's internals. */
#ifndef HOTFIX_HOST_OSC_HOST_H
#define HOTFIX_HOST_OSC_HOST_H

#include "common/host/host.h"
#include "series_osc.h"

/* The fragments with which pml/ob1 starts a long or synchronous message, as in pml_ob1_hdr.h of
 * 4.1.4 and 5.0.10. Their sender waits for an answer. */
enum {
    OB1_TAG_RNDV = MCA_BTL_TAG_PML + 2,
    OB1_TAG_RGET = MCA_BTL_TAG_PML + 3
};

/* Unlike the public calls, these work while MPI_Finalize frees the windows that are left. */
int host_barrier(ompi_communicator_t *comm);
void host_free_communicator(ompi_communicator_t **comm);

/* The same on all members. */
bool host_spans_jobs(ompi_communicator_t *comm);

bool host_spans_nodes(ompi_communicator_t *comm);

/* Of the transports that have atomics, which are those that osc/rdma prefers. */
struct rdma_transports {
    bool any_registers_memory;
    uint32_t atomics_of_any, atomics_of_all; /* MCA_BTL_ATOMIC_SUPPORTS_* */
};

struct rdma_transports host_rdma_transports(void);

/* Where the window keeps its module's handler of the hint `key`. NULL if there is none, or if the
 * host keeps it in a way that we do not know. */
opal_key_interest_callback_t **host_hint_handler(ompi_win_t *win, const char *key);

#endif
