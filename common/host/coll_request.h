/* SPDX-License-Identifier: BSD-3-Clause */
/* Requests of nonblocking and persistent collectives. */
#ifndef HOTFIX_HOST_COLL_REQUEST_H
#define HOTFIX_HOST_COLL_REQUEST_H

#include "common/host/host.h"
#include "common/host/patch.h"
#include "series_coll.h"

#include "ompi/mca/coll/base/coll_base_util.h"

/* The bindings store handles in a collective's request, so ours must derive from
 * ompi_coll_base_nbc_request_t. This leaves room for a host in which that is larger. */
typedef union hotfix_coll_request {
    ompi_request_t request;
    char room[sizeof(ompi_coll_base_nbc_request_t) + 64];
} hotfix_coll_request_t;

static inline bool hotfix_coll_request_fits(void)
{
    return ompi_coll_base_nbc_request_t_class.cls_sizeof <= sizeof(hotfix_coll_request_t);
}

#if OPAL_ENABLE_FT_MPI
#pragma weak ompi_ftmpi_enabled
#pragma weak ompi_request_is_failed_fn
#endif

/* Whether waiting would return at once: it has ended, or its peer has died. */
static inline bool hotfix_coll_request_is_over(ompi_request_t *request)
{
#if OPAL_ENABLE_FT_MPI
    if (!REQUEST_COMPLETE(request) && &ompi_ftmpi_enabled && ompi_ftmpi_enabled)
        return ompi_request_is_failed_fn(request);
#endif
    return REQUEST_COMPLETE(request);
}

/* A word that no collective component uses: their free lists have no payload to point to. */
static inline void **hotfix_coll_request_spare(ompi_request_t *request)
{
    return &request->super.ptr;
}

/* Makes a request's error go to the handler of `comm`. */
static inline void hotfix_coll_request_belongs_to(ompi_request_t *request,
                                                  ompi_communicator_t *comm)
{
    HOTFIX_WRITE(request->req_mpi_object.comm, comm);
    HOTFIX_WRITE(request->req_type, HOTFIX_COLL_REQUEST_TYPE);
}

#endif
