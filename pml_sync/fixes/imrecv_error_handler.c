/* SPDX-License-Identifier: BSD-3-Clause */
/* mca_pml_ucx_imrecv does not tell its request the communicator. An error then goes to the handler
 * of whichever communicator last used that request's memory, or crashes. We fill it in.
 *
 * Upstream: ompi#13560 has the same cause; fixed by commit 304ac63865, which is in 5.0.10. */
#include "common/findings.h"
#include "common/host/patch.h"
#include "ompi/message/message.h"
#include "pml_sync/lib/descriptor.h"

static mca_pml_base_module_imrecv_fn_t next_imrecv;

RARELY_CALLED static void meet_failure(size_t length, size_t capacity)
{
    RECORD_FINDING(FIX_imrecv_error_handler, HOTFIX_HIT,
                   "a message of %zu bytes for a buffer of %zu", length, capacity);
    count_repair(FIX_imrecv_error_handler);
}

static int receive_matched(void *buffer, size_t count, ompi_datatype_t *type,
                           ompi_message_t **message, ompi_request_t **request)
{
    ompi_communicator_t *comm = (*message)->comm;
    size_t length = (*message)->count, capacity = count * type->super.size;
    int status = next_imrecv(buffer, count, type, message, request);
    if (status != OMPI_SUCCESS || (*request)->req_mpi_object.comm == comm)
        return status;
    /* Only a receive that fails needs its communicator, and truncation is known in advance. */
    if (length > capacity)
        meet_failure(length, capacity);
    if (hotfix_is_on(FIX_imrecv_error_handler))
        HOTFIX_WRITE((*request)->req_mpi_object.comm, comm);
    return OMPI_SUCCESS;
}

static const struct pml_hook hooks[] = {
    {PML_HOOK(pml_imrecv, next_imrecv, receive_matched, receive_matched)}, {0}};

/* It is inner, so that freed_comm_pending finds the communicator in the request. */
const struct pml_fix imrecv_error_handler_fix = {
    {.id = FIX_imrecv_error_handler, .reads = READS_DATATYPES | READS_REQUESTS},
    .components = PML_UCX,
    .layer = LAYER_INNER,
    .hooks = hooks};
