/* SPDX-License-Identifier: BSD-3-Clause */
/* To hold a reference would be the repair. So these only count each communicator's receives. */
#ifndef PML_SYNC_FREED_COMM_PENDING_OBSERVING_H
#define PML_SYNC_FREED_COMM_PENDING_OBSERVING_H

#include "common/host/headers.h"

/* The functions that they go on to. */
extern mca_pml_base_module_t after_counting;

int count_irecv(void *buffer, size_t count, ompi_datatype_t *type, int peer, int tag,
                ompi_communicator_t *comm, ompi_request_t **request);
int count_irecv_init(void *buffer, size_t count, ompi_datatype_t *type, int peer, int tag,
                     ompi_communicator_t *comm, ompi_request_t **request);
int add_counted_comm(ompi_communicator_t *comm);
int delete_counted_comm(ompi_communicator_t *comm);

#endif
