/* pml/ucx's requests and matched messages hold no reference to their communicator. Once that is
 * freed, its context id is given out again, and a receive that is still posted takes the new
 * communicator's messages. We hold the reference for them. */
#include "ompi/message/message.h"
#include "pml_sync/failed_receives.h"
#include "pml_sync/fixes.h"

#include <stdlib.h>

static mca_pml_base_module_t stock;
static ompi_request_free_fn_t stock_free[2]; /* by whether a request is persistent */

/* Requests that the program freed before they completed. They are looked at in turn. */
static struct orphan {
    struct orphan *next;
    ompi_request_t *request;
} * orphans, **next_to_check = &orphans;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool reaping;

static void release(ompi_communicator_t *comm, int error)
{
    if (OPAL_UNLIKELY(comm->super.s_base.obj_reference_count == 1)) {
        hotfix_count(FIX_freed_comm_pending);
        keep_for_error_handler(comm, error);
    }
    OBJ_RELEASE(comm);
}

/* UCX recycles requests without setting them up again. */
static int give_back(ompi_request_t **request)
{
    (*request)->req_free = stock_free[(*request)->req_persistent];
    return ompi_request_free(request);
}

static int free_finished(ompi_request_t **request)
{
    ompi_communicator_t *comm = (*request)->req_mpi_object.comm;
    int error = (*request)->req_status.MPI_ERROR;
    int status = give_back(request);
    release(comm, error);
    return status;
}

static int reap_an_orphan(void)
{
    if (!__atomic_load_n(&orphans, __ATOMIC_RELAXED) || pthread_mutex_trylock(&lock) != 0)
        return 0;
    if (!*next_to_check)
        next_to_check = &orphans;
    struct orphan *orphan = *next_to_check;
    bool finished = orphan && REQUEST_COMPLETE(orphan->request);
    if (finished)
        *next_to_check = orphan->next;
    else if (orphan)
        next_to_check = &orphan->next;
    pthread_mutex_unlock(&lock);
    if (!finished)
        return 0;
    free_finished(&orphan->request);
    free(orphan);
    return 1;
}

static int adopt(ompi_request_t **request)
{
    struct orphan *orphan = malloc(sizeof *orphan);
    if (!orphan)
        return give_back(request); /* which keeps the communicator to the end */
    /* Two for each newcomer, so that the list cannot outgrow the requests that are pending. */
    reap_an_orphan();
    reap_an_orphan();
    pthread_mutex_lock(&lock);
    *orphan = (struct orphan){*next_to_check, *request};
    *next_to_check = orphan;
    next_to_check = &orphan->next;
    bool is_first = !reaping;
    reaping = true;
    pthread_mutex_unlock(&lock);
    if (is_first)
        opal_progress_register_lp(reap_an_orphan);
    *request = MPI_REQUEST_NULL;
    return OMPI_SUCCESS;
}

static int free_request(ompi_request_t **request)
{
    /* Components free a request in its completion callback, before it is marked complete. */
    bool pending = !REQUEST_COMPLETE(*request) && (*request)->req_state == OMPI_REQUEST_ACTIVE &&
                   !(*request)->req_complete_cb_data;
    return OPAL_UNLIKELY(pending) ? adopt(request) : free_finished(request);
}

static int hold(int status, ompi_communicator_t *comm, ompi_request_t **request)
{
    if (status != OMPI_SUCCESS)
        return status;
    OBJ_RETAIN(comm);
    (*request)->req_mpi_object.comm = comm;
    (*request)->req_complete_cb_data = NULL;
    INTERPOSE((*request)->req_free, stock_free[(*request)->req_persistent], free_request);
    return OMPI_SUCCESS;
}

static int irecv(void *buffer, size_t count, ompi_datatype_t *type, int peer, int tag,
                 ompi_communicator_t *comm, ompi_request_t **request)
{
    if (OMPI_COMM_IS_INTRINSIC(comm))
        return stock.pml_irecv(buffer, count, type, peer, tag, comm, request);
    return hold(stock.pml_irecv(buffer, count, type, peer, tag, comm, request), comm, request);
}

static int irecv_init(void *buffer, size_t count, ompi_datatype_t *type, int peer, int tag,
                      ompi_communicator_t *comm, ompi_request_t **request)
{
    return hold(stock.pml_irecv_init(buffer, count, type, peer, tag, comm, request), comm, request);
}

static int isend_init(const void *buffer, size_t count, ompi_datatype_t *type, int peer, int tag,
                      mca_pml_base_send_mode_t mode, ompi_communicator_t *comm,
                      ompi_request_t **request)
{
    return hold(stock.pml_isend_init(buffer, count, type, peer, tag, mode, comm, request), comm,
                request);
}

static int improbe(int peer, int tag, ompi_communicator_t *comm, int *matched,
                   ompi_message_t **message, ompi_status_public_t *found)
{
    int status = stock.pml_improbe(peer, tag, comm, matched, message, found);
    if (status == OMPI_SUCCESS && *matched)
        OBJ_RETAIN(comm);
    return status;
}

static int mprobe(int peer, int tag, ompi_communicator_t *comm, ompi_message_t **message,
                  ompi_status_public_t *found)
{
    int status = stock.pml_mprobe(peer, tag, comm, message, found);
    if (status == OMPI_SUCCESS)
        OBJ_RETAIN(comm);
    return status;
}

static int imrecv(void *buffer, size_t count, ompi_datatype_t *type, ompi_message_t **message,
                  ompi_request_t **request)
{
    ompi_communicator_t *comm = (*message)->comm;
    int status = hold(stock.pml_imrecv(buffer, count, type, message, request), comm, request);
    release(comm, status);
    return status;
}

static int mrecv(void *buffer, size_t count, ompi_datatype_t *type, ompi_message_t **message,
                 ompi_status_public_t *received)
{
    ompi_communicator_t *comm = (*message)->comm;
    int status = stock.pml_mrecv(buffer, count, type, message, received);
    release(comm, status);
    return status;
}

void ucx_requests_start(void)
{
    if (!hotfix_is_on(FIX_freed_comm_pending))
        return;
    INTERPOSE(mca_pml.pml_irecv, stock.pml_irecv, irecv);
    INTERPOSE(mca_pml.pml_irecv_init, stock.pml_irecv_init, irecv_init);
    INTERPOSE(mca_pml.pml_isend_init, stock.pml_isend_init, isend_init);
    INTERPOSE(mca_pml.pml_improbe, stock.pml_improbe, improbe);
    INTERPOSE(mca_pml.pml_mprobe, stock.pml_mprobe, mprobe);
    INTERPOSE(mca_pml.pml_imrecv, stock.pml_imrecv, imrecv);
    INTERPOSE(mca_pml.pml_mrecv, stock.pml_mrecv, mrecv);
}

/* Open MPI itself releases the communicators that remain at the end. */
void ucx_requests_stop(void)
{
    if (reaping)
        opal_progress_unregister(reap_an_orphan);
    reaping = false;
    while (orphans) {
        struct orphan *orphan = orphans;
        orphans = orphan->next;
        give_back(&orphan->request);
        free(orphan);
    }
    next_to_check = &orphans;
}
