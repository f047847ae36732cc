/* SPDX-License-Identifier: BSD-3-Clause */
/* The part of coll_freed_handles that every request needs. */
#ifndef SAFEBASIC_FREED_HANDLES_H
#define SAFEBASIC_FREED_HANDLES_H

#include "coll_safebasic/lib/stock_request.h"
#include "common/host/comm_references.h"

int safebasic_free_request_and_comm(ompi_request_t **handle);

/* Keeps `comm` alive until stock's request is freed. */
static inline void keep_comm_for(ompi_request_t *request, ompi_communicator_t *comm)
{
    if (OMPI_COMM_IS_INTRINSIC(comm) || is_idle_request(request))
        return;
    hotfix_comm_retain(comm);
    stand_in_for_free(request, comm, safebasic_free_request_and_comm, (void *)request->req_free);
}

#endif
