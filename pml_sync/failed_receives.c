/* Open MPI frees a failed request first, and then looks up its communicator's error handler. If
 * the program has freed the communicator, the request's reference was the last, and the handler is
 * read from freed memory. We keep such a communicator until the next one is made. */
#include "pml_sync/failed_receives.h"

#include "ompi/message/message.h"
#include "pml_sync/fixes.h"

#include <stdlib.h>

static mca_pml_base_module_t stock;
static ompi_request_free_fn_t stock_free;

static struct kept {
    struct kept *next;
    ompi_communicator_t *comm;
} * kept;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void keep_for_error_handler(ompi_communicator_t *comm, int error)
{
    if (OPAL_LIKELY(error == MPI_SUCCESS) || !hotfix_is_on(FIX_freed_comm_error) ||
        comm->super.s_base.obj_reference_count > 1)
        return;
    hotfix_count(FIX_freed_comm_error);
    OBJ_RETAIN(comm);
    /* MPI_Finalize must not take it for one that is still connected. */
    comm->c_flags &= ~(uint32_t)OMPI_COMM_DYNAMIC;
    struct kept *entry = malloc(sizeof *entry);
    if (!entry)
        return;
    pthread_mutex_lock(&lock);
    *entry = (struct kept){kept, comm};
    kept = entry;
    pthread_mutex_unlock(&lock);
}

static void empty_list(bool release)
{
    pthread_mutex_lock(&lock);
    struct kept *entry = kept;
    kept = NULL;
    pthread_mutex_unlock(&lock);
    while (entry) {
        struct kept *next = entry->next;
        if (release)
            OBJ_RELEASE(entry->comm);
        free(entry);
        entry = next;
    }
}

static int add_comm(ompi_communicator_t *comm)
{
    if (__atomic_load_n(&kept, __ATOMIC_RELAXED))
        empty_list(true);
    return stock.pml_add_comm(comm);
}

static int free_request(ompi_request_t **request)
{
    keep_for_error_handler((*request)->req_mpi_object.comm, (*request)->req_status.MPI_ERROR);
    (*request)->req_free = stock_free;
    return stock_free(request);
}

static int watch(int status, ompi_request_t **request)
{
    if (status == OMPI_SUCCESS)
        INTERPOSE((*request)->req_free, stock_free, free_request);
    return status;
}

static int irecv(void *buffer, size_t count, ompi_datatype_t *type, int peer, int tag,
                 ompi_communicator_t *comm, ompi_request_t **request)
{
    /* A predefined communicator is never freed, and a negative tag is a collective's. */
    if (OMPI_COMM_IS_INTRINSIC(comm) || tag < MPI_ANY_TAG)
        return stock.pml_irecv(buffer, count, type, peer, tag, comm, request);
    return watch(stock.pml_irecv(buffer, count, type, peer, tag, comm, request), request);
}

static int irecv_init(void *buffer, size_t count, ompi_datatype_t *type, int peer, int tag,
                      ompi_communicator_t *comm, ompi_request_t **request)
{
    return watch(stock.pml_irecv_init(buffer, count, type, peer, tag, comm, request), request);
}

static int imrecv(void *buffer, size_t count, ompi_datatype_t *type, ompi_message_t **message,
                  ompi_request_t **request)
{
    return watch(stock.pml_imrecv(buffer, count, type, message, request), request);
}

/* ob1 goes on with the request of the matched probe, and frees it before it returns. */
static int mrecv(void *buffer, size_t count, ompi_datatype_t *type, ompi_message_t **message,
                 ompi_status_public_t *status)
{
    ompi_request_t *request = (*message)->req_ptr;
    watch(OMPI_SUCCESS, &request);
    return stock.pml_mrecv(buffer, count, type, message, status);
}

void failed_receives_start(bool on_ob1)
{
    if (!hotfix_is_on(FIX_freed_comm_error))
        return;
    INTERPOSE(mca_pml.pml_add_comm, stock.pml_add_comm, add_comm);
    if (!on_ob1)
        return; /* it is ucx_requests.c that holds the references then, and calls us */
    INTERPOSE(mca_pml.pml_irecv, stock.pml_irecv, irecv);
    INTERPOSE(mca_pml.pml_irecv_init, stock.pml_irecv_init, irecv_init);
    INTERPOSE(mca_pml.pml_imrecv, stock.pml_imrecv, imrecv);
    INTERPOSE(mca_pml.pml_mrecv, stock.pml_mrecv, mrecv);
}

/* Open MPI itself releases the communicators that remain at the end. */
void failed_receives_stop(void)
{
    empty_list(false);
}
