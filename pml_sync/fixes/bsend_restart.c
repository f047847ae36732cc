/* SPDX-License-Identifier: BSD-3-Clause */
/* For a long buffered send, mca_pml_ob1_send_request_start_buffered turns the request's convertor
 * to the copy in the attached buffer. When a persistent request starts again, mca_pml_ob1_start
 * sends what is left of that old copy. We turn the convertor back.
 *
 * Upstream: no report found; fixed by commit 429c7b7e61. */
#include "common/findings.h"
#include "common/host/pml_requests.h"
#include "pml_sync/lib/descriptor.h"
#include "pml_sync/lib/requests.h"

static mca_pml_base_module_isend_init_fn_t next_isend_init;
static ompi_request_start_fn_t next_start, our_start;

static int init_send(const void *buffer, size_t count, ompi_datatype_t *type, int peer, int tag,
                     mca_pml_base_send_mode_t mode, ompi_communicator_t *comm,
                     ompi_request_t **request)
{
    int status = next_isend_init(buffer, count, type, peer, tag, mode, comm, request);
    if (status == OMPI_SUCCESS && mode == MCA_PML_BASE_SEND_BUFFERED)
        HOOK_REQUEST((*request)->req_start, next_start, our_start);
    return status;
}

/* ob1 recycles requests, and with them our start function. */
static bool is_buffered(mca_pml_base_send_request_t *send)
{
    return HOTFIX_REQUEST_FIELD(send, req_send_mode) == MCA_PML_BASE_SEND_BUFFERED &&
           HOTFIX_REQUEST_FIELD(send, req_bytes_packed) != 0;
}

RARELY_CALLED static int meet_old_copy(mca_pml_base_send_request_t *send)
{
    mca_pml_base_request_t *base = &send->req_base;
    RECORD_FINDING(FIX_bsend_restart, HOTFIX_HIT, "a persistent buffered send of %zu bytes",
                   HOTFIX_REQUEST_FIELD(send, req_bytes_packed));
    if (!count_repair(FIX_bsend_restart))
        return OMPI_SUCCESS;
    return opal_convertor_prepare_for_send(&base->req_convertor, &base->req_datatype->super,
                                           HOTFIX_REQUEST_FIELD(base, req_count),
                                           HOTFIX_REQUEST_FIELD(base, req_addr));
}

/* For a request whose last message has left. */
static int check_convertor(mca_pml_base_send_request_t *send)
{
    mca_pml_base_request_t *base = &send->req_base;
    bool is_turned = base->req_convertor.pBaseBuf != HOTFIX_REQUEST_FIELD(base, req_addr);
    return is_turned ? meet_old_copy(send) : OMPI_SUCCESS;
}

/* While the last message is still leaving, stock too goes on with a new request. Doing that here
 * keeps another thread from completing the old one between our look at it and stock's. */
static int replace(ompi_request_t **request)
{
    ompi_request_t *old = *request;
    mca_pml_base_request_t *send = (mca_pml_base_request_t *)old;
    int status = init_send(
        HOTFIX_REQUEST_FIELD(send, req_addr), HOTFIX_REQUEST_FIELD(send, req_count),
        send->req_datatype, HOTFIX_REQUEST_FIELD(send, req_peer),
        HOTFIX_REQUEST_FIELD(send, req_tag), MCA_PML_BASE_SEND_BUFFERED, send->req_comm, request);
    return status == OMPI_SUCCESS ? ompi_request_free(&old) : status;
}

static int start_afresh(size_t count, ompi_request_t **requests)
{
    int status = OMPI_SUCCESS;
    for (ompi_request_t **next = requests; next < requests + count && status == OMPI_SUCCESS;
         next++) {
        mca_pml_base_send_request_t *send = (mca_pml_base_send_request_t *)*next;
        /* MPI_Startall passes along neighbours that need no start, such as MPI_PROC_NULL's. */
        if (send && (*next)->req_start == start_afresh && is_buffered(send))
            status = send->req_base.req_pml_complete ? check_convertor(send) : replace(next);
        if (status == OMPI_SUCCESS)
            status = next_start(1, next);
    }
    return status;
}

static int observe_start(size_t count, ompi_request_t **requests);

/* Stock goes on with a new request, which we must watch in its turn. */
RARELY_CALLED static int observe_replacement(ompi_request_t **request)
{
    int status = next_start(1, request);
    HOTFIX_WRITE((*request)->req_start, observe_start);
    return status;
}

static int observe_start(size_t count, ompi_request_t **requests)
{
    int status = OMPI_SUCCESS;
    for (ompi_request_t **next = requests; next < requests + count && status == OMPI_SUCCESS;
         next++) {
        mca_pml_base_send_request_t *send = (mca_pml_base_send_request_t *)*next;
        if (send && (*next)->req_start == observe_start && is_buffered(send)) {
            if (!send->req_base.req_pml_complete) {
                status = observe_replacement(next);
                continue;
            }
            check_convertor(send);
        }
        status = next_start(1, next);
    }
    return status;
}

static const char *arm(void)
{
    our_start = hotfix_is_on(FIX_bsend_restart) ? start_afresh : observe_start;
    return hotfix_check_requests();
}

static const struct pml_hook hooks[] = {
    {PML_HOOK(pml_isend_init, next_isend_init, init_send, init_send)}, {0}};

const struct pml_fix bsend_restart_fix = {
    {FIX_bsend_restart, .arm = arm, .reads = READS_DATATYPES | READS_REQUESTS},
    .components = PML_OB1,
    .hooks = hooks};
