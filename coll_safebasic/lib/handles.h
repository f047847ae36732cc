/* SPDX-License-Identifier: BSD-3-Clause */
/* References to communicators, datatypes and operations that the user may have freed. */
#ifndef SAFEBASIC_HANDLES_H
#define SAFEBASIC_HANDLES_H

#include "coll_safebasic/lib/module.h"

/* Counts and reports that a request has outlived a handle. No rule sees that, since it happens
 * after the collective's call has returned. */
__attribute__((cold)) void safebasic_note_freed_handle(const opal_object_t *handle);

static inline void release_users_handle(opal_object_t *handle)
{
    if (handle->obj_reference_count == 1)
        safebasic_note_freed_handle(handle);
    OBJ_RELEASE(handle);
}

/* Open MPI frees a failed request and then calls its communicator's error handler. If that request
 * is the last to hold the communicator, MPI_Finalize gets to release it. */
static inline void spare_comm_of_failed(ompi_request_t *request)
{
    opal_object_t *comm = (opal_object_t *)request->req_mpi_object.comm;
    if (request->req_status.MPI_ERROR != MPI_SUCCESS && comm->obj_reference_count == 1 &&
        !OMPI_COMM_IS_INTRINSIC(request->req_mpi_object.comm))
        OBJ_RETAIN(comm);
}

#endif
