/* For a long buffered send, ob1 turns the request's convertor to the copy in the attached buffer.
 * When a persistent request starts again, it sends that old copy. We turn the convertor back. */
#include "common/host/pml_requests.h"
#include "pml_sync/fixes.h"

static mca_pml_base_module_isend_init_fn_t stock_isend_init;
static ompi_request_start_fn_t stock_start;

static int isend_init(const void *buffer, size_t count, ompi_datatype_t *type, int peer, int tag,
                      mca_pml_base_send_mode_t mode, ompi_communicator_t *comm,
                      ompi_request_t **request);

/* While the last message is still leaving, stock too goes on with a new request. Doing that here
 * keeps another thread from completing the old one between our look at it and stock's. */
static int replace(ompi_request_t **request)
{
    ompi_request_t *old = *request;
    mca_pml_base_request_t *send = (mca_pml_base_request_t *)old;
    int status = isend_init(
        HOTFIX_REQUEST_FIELD(send, req_addr), HOTFIX_REQUEST_FIELD(send, req_count),
        send->req_datatype, HOTFIX_REQUEST_FIELD(send, req_peer),
        HOTFIX_REQUEST_FIELD(send, req_tag), MCA_PML_BASE_SEND_BUFFERED, send->req_comm, request);
    return status == OMPI_SUCCESS ? ompi_request_free(&old) : status;
}

static int prepare(ompi_request_t **request)
{
    mca_pml_base_send_request_t *send = (mca_pml_base_send_request_t *)*request;
    mca_pml_base_request_t *base = &send->req_base;
    /* ob1 recycles requests, and with them our start function. */
    if (HOTFIX_REQUEST_FIELD(send, req_send_mode) != MCA_PML_BASE_SEND_BUFFERED ||
        HOTFIX_REQUEST_FIELD(send, req_bytes_packed) == 0)
        return OMPI_SUCCESS;
    if (!base->req_pml_complete)
        return replace(request);
    void *buffer = HOTFIX_REQUEST_FIELD(base, req_addr);
    if (base->req_convertor.pBaseBuf == buffer)
        return OMPI_SUCCESS;
    hotfix_count(FIX_bsend_restart);
    return opal_convertor_prepare_for_send(&base->req_convertor, &base->req_datatype->super,
                                           HOTFIX_REQUEST_FIELD(base, req_count), buffer);
}

static int start(size_t count, ompi_request_t **requests)
{
    int status = OMPI_SUCCESS;
    for (size_t i = 0; i < count && status == OMPI_SUCCESS; i++) {
        /* MPI_Startall passes along neighbours that need no start, such as MPI_PROC_NULL's. */
        if (requests[i] && requests[i]->req_start == start)
            status = prepare(&requests[i]);
        if (status == OMPI_SUCCESS)
            status = stock_start(1, &requests[i]);
    }
    return status;
}

static int isend_init(const void *buffer, size_t count, ompi_datatype_t *type, int peer, int tag,
                      mca_pml_base_send_mode_t mode, ompi_communicator_t *comm,
                      ompi_request_t **request)
{
    int status = stock_isend_init(buffer, count, type, peer, tag, mode, comm, request);
    if (status == OMPI_SUCCESS && mode == MCA_PML_BASE_SEND_BUFFERED)
        INTERPOSE((*request)->req_start, stock_start, start);
    return status;
}

void bsend_restart_start(void)
{
    if (hotfix_is_on(FIX_bsend_restart) && hotfix_requests_match())
        INTERPOSE(mca_pml.pml_isend_init, stock_isend_init, isend_init);
}
