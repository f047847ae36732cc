/* pml/ucx does not tell the request of an MPI_Imrecv its communicator. An error then goes to the
 * handler of whichever communicator last used that request's memory, or crashes. */
#include "ompi/message/message.h"
#include "pml_sync/fixes.h"

static mca_pml_base_module_imrecv_fn_t stock_imrecv;

static int imrecv(void *buffer, size_t count, ompi_datatype_t *type, ompi_message_t **message,
                  ompi_request_t **request)
{
    ompi_communicator_t *comm = (*message)->comm;
    int status = stock_imrecv(buffer, count, type, message, request);
    if (status == OMPI_SUCCESS && (*request)->req_mpi_object.comm != comm) {
        (*request)->req_mpi_object.comm = comm;
        hotfix_count(FIX_imrecv_error_handler);
    }
    return status;
}

void ucx_matched_receive_start(void)
{
    if (hotfix_is_on(FIX_imrecv_error_handler))
        INTERPOSE(mca_pml.pml_imrecv, stock_imrecv, imrecv);
}
