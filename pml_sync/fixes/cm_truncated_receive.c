/* SPDX-License-Identifier: BSD-3-Clause */
/* mtl/ofi posts a receive of no bytes as it is. If a message with data matches that, libfabric's
 * tcp provider hangs or crashes. We give such a receive a spare buffer, and take a message that
 * uses any of it for a truncated one.
 *
 * Upstream: no report found. */
#include "common/findings.h"
#include "common/host/components.h"
#include "pml_sync/lib/descriptor.h"
#include "pml_sync/lib/requests.h"

extern mca_base_framework_t ompi_mtl_base_framework;

static mca_pml_base_module_t next;
static ompi_request_start_fn_t next_start;

/* Only ever written. It holds any message that is sent eagerly, since libfabric 1.17 loses the
 * connection when it truncates one of those. */
static char spare[64 << 10];

/* A negative tag is a collective's. */
static bool is_empty(size_t count, const ompi_datatype_t *type, int tag)
{
    return OPAL_UNLIKELY(count * type->super.size == 0) && tag >= MPI_ANY_TAG;
}

/* Another provider may truncate such a message by itself, so this is no hit. */
static int judge(int error, ompi_status_public_t *status)
{
    if (error == MPI_SUCCESS ? status->_cancelled || status->_ucount == 0
                             : error != MPI_ERR_TRUNCATE)
        return error;
    RECORD_FINDING(FIX_cm_truncated_receive, HOTFIX_EXPOSED, "a message for a buffer of 0 bytes");
    count_repair(FIX_cm_truncated_receive);
    status->_ucount = 0;
    return MPI_ERR_TRUNCATE;
}

static int judge_request(ompi_request_t *request)
{
    ompi_status_public_t *status = &request->req_status;
    HOTFIX_WRITE(status->MPI_ERROR, judge(status->MPI_ERROR, status));
    return OMPI_SUCCESS;
}

static int hand_over(int error, ompi_status_public_t *ours, ompi_status_public_t *users)
{
    error = judge(error, ours);
    if (users != MPI_STATUS_IGNORE) {
        ours->MPI_ERROR = users->MPI_ERROR;
        *users = *ours;
    }
    return error;
}

static int watch(int status, ompi_request_t **request)
{
    if (status == OMPI_SUCCESS)
        ompi_request_set_callback(*request, judge_request, NULL);
    return status;
}

/* pml/cm recycles requests, and with them our start function, but clears the mark. */
static int start(size_t count, ompi_request_t **requests)
{
    for (size_t i = 0; i < count; i++)
        if (requests[i]->req_start == start && requests[i]->req_complete_cb_data == spare)
            HOTFIX_WRITE(requests[i]->req_complete_cb, judge_request);
    return next_start(count, requests);
}

static int init_receive(void *buffer, size_t count, ompi_datatype_t *type, int peer, int tag,
                        ompi_communicator_t *comm, ompi_request_t **request)
{
    if (!is_empty(count, type, tag))
        return next.pml_irecv_init(buffer, count, type, peer, tag, comm, request);
    int status = next.pml_irecv_init(spare, sizeof spare, MPI_BYTE, peer, tag, comm, request);
    if (status == OMPI_SUCCESS) {
        HOTFIX_WRITE((*request)->req_complete_cb_data, spare);
        HOOK_REQUEST((*request)->req_start, next_start, start);
    }
    return status;
}

static int post_receive(void *buffer, size_t count, ompi_datatype_t *type, int peer, int tag,
                        ompi_communicator_t *comm, ompi_request_t **request)
{
    if (!is_empty(count, type, tag))
        return next.pml_irecv(buffer, count, type, peer, tag, comm, request);
    return watch(next.pml_irecv(spare, sizeof spare, MPI_BYTE, peer, tag, comm, request), request);
}

static int post_matched(void *buffer, size_t count, ompi_datatype_t *type,
                        struct ompi_message_t **message, ompi_request_t **request)
{
    if (!is_empty(count, type, MPI_ANY_TAG))
        return next.pml_imrecv(buffer, count, type, message, request);
    return watch(next.pml_imrecv(spare, sizeof spare, MPI_BYTE, message, request), request);
}

static int receive(void *buffer, size_t count, ompi_datatype_t *type, int peer, int tag,
                   ompi_communicator_t *comm, ompi_status_public_t *status)
{
    if (!is_empty(count, type, tag))
        return next.pml_recv(buffer, count, type, peer, tag, comm, status);
    ompi_status_public_t ours = {0};
    return hand_over(next.pml_recv(spare, sizeof spare, MPI_BYTE, peer, tag, comm, &ours), &ours,
                     status);
}

static int receive_matched(void *buffer, size_t count, ompi_datatype_t *type,
                           struct ompi_message_t **message, ompi_status_public_t *status)
{
    if (!is_empty(count, type, MPI_ANY_TAG))
        return next.pml_mrecv(buffer, count, type, message, status);
    ompi_status_public_t ours = {0};
    return hand_over(next.pml_mrecv(spare, sizeof spare, MPI_BYTE, message, &ours), &ours, status);
}

static const char *why_unused(unsigned components)
{
    (void)components;
    return hotfix_loaded_component(&ompi_mtl_base_framework, "ofi") ? NULL
                                                                    : "mtl/ofi is not in use";
}

static const struct pml_hook hooks[] = {
    {PML_HOOK(pml_irecv_init, next.pml_irecv_init, init_receive, NULL)},
    {PML_HOOK(pml_irecv, next.pml_irecv, post_receive, NULL)},
    {PML_HOOK(pml_imrecv, next.pml_imrecv, post_matched, NULL)},
    {PML_HOOK(pml_recv, next.pml_recv, receive, NULL)},
    {PML_HOOK(pml_mrecv, next.pml_mrecv, receive_matched, NULL)},
    {0}};

const struct pml_fix cm_truncated_receive_fix = {
    {.id = FIX_cm_truncated_receive, .reads = READS_DATATYPES | READS_REQUESTS},
    .components = PML_CM,
    .why_unused = why_unused,
    .hooks = hooks};
