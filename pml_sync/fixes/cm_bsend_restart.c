/* SPDX-License-Identifier: BSD-3-Clause */
/* A persistent buffered send of pml/cm goes on pointing at its copy of the first message, up to
 * 5.0.10. If that has not left at the next start, mca_pml_cm_start makes a new request, and takes
 * the length in bytes for the count. We make a request of our own, whose start is a buffered send.
 *
 * Upstream: ompi#12797, for the old data only; commit b124df402a, which is in 5.0.11, mends the old
 * data. */
#include "common/findings.h"
#include "common/host/comm_references.h"
#include "pml_sync/lib/descriptor.h"

#include <stdlib.h>

struct buffered_send {
    ompi_request_t request;
    const void *buffer;
    size_t count;
    ompi_datatype_t *type;
    int peer, tag;
};

static mca_pml_base_module_isend_init_fn_t next_isend_init;

/* MPI_Startall passes along neighbours that need no start, and drops our result. */
static int start(size_t count, ompi_request_t **requests)
{
    int status = OMPI_SUCCESS;
    for (size_t i = 0; i < count; i++) {
        struct buffered_send *send = (struct buffered_send *)requests[i];
        if (requests[i]->req_start != start)
            continue;
        int error = mca_pml.pml_send(send->buffer, send->count, send->type, send->peer, send->tag,
                                     MCA_PML_BASE_SEND_BUFFERED, send->request.req_mpi_object.comm);
        send->request.req_status.MPI_ERROR = error;
        send->request.req_state = OMPI_REQUEST_ACTIVE;
        if (status == OMPI_SUCCESS)
            status = error;
    }
    return status;
}

static int free_send(ompi_request_t **request)
{
    struct buffered_send *send = (struct buffered_send *)*request;
    *request = MPI_REQUEST_NULL;
    OMPI_DATATYPE_RELEASE(send->type);
    OBJ_RELEASE(send->request.req_mpi_object.comm);
    OMPI_REQUEST_FINI(&send->request);
    OBJ_DESTRUCT(&send->request);
    free(send);
    return OMPI_SUCCESS;
}

static int make_send(struct buffered_send arguments, ompi_communicator_t *comm,
                     ompi_request_t **request)
{
    struct buffered_send *send = malloc(sizeof *send);
    if (!send)
        return OMPI_ERR_OUT_OF_RESOURCE;
    *send = arguments;
    ompi_request_t *base = *request = &send->request;
    OBJ_CONSTRUCT(base, ompi_request_t);
    OMPI_REQUEST_INIT(base, true);
    base->req_type = OMPI_REQUEST_PML;
    base->req_status = (ompi_status_public_t){.MPI_SOURCE = comm->c_my_rank,
                                              .MPI_TAG = send->tag,
                                              ._ucount = send->count * send->type->super.size};
    base->req_start = start;
    base->req_free = free_send;
    base->req_mpi_object.comm = comm;
    hotfix_comm_retain(comm);
    OMPI_DATATYPE_RETAIN(send->type);
    return OMPI_SUCCESS;
}

static int init_send(const void *buffer, size_t count, ompi_datatype_t *type, int peer, int tag,
                     mca_pml_base_send_mode_t mode, ompi_communicator_t *comm,
                     ompi_request_t **request)
{
    size_t size = mode == MCA_PML_BASE_SEND_BUFFERED ? count * type->super.size : 0;
    if (size)
        RECORD_FINDING(FIX_cm_bsend_restart, HOTFIX_EXPOSED,
                       "a persistent buffered send of %zu bytes", size);
    if (!size || !count_repair(FIX_cm_bsend_restart))
        return next_isend_init(buffer, count, type, peer, tag, mode, comm, request);
    return make_send((struct buffered_send){.buffer = buffer, count, type, peer, tag}, comm,
                     request);
}

static const struct pml_hook hooks[] = {
    {PML_HOOK(pml_isend_init, next_isend_init, init_send, init_send)}, {0}};

const struct pml_fix cm_bsend_restart_fix = {
    {.id = FIX_cm_bsend_restart, .reads = READS_DATATYPES | READS_REQUESTS},
    .components = PML_CM,
    .hooks = hooks};
