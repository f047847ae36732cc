/* inter_scatter_wait: coll/basic's root steps through its request array as it sends, then waits
 * from where it stopped, on whatever lies past its requests.
 *
 * The root sends the same messages here and waits for them, so its peers need no fix. */
#include "coll_safebasic/module.h"

#include <stdlib.h>

static int send_blocks(const char *blocks, int count, ompi_datatype_t *type,
                       ompi_communicator_t *comm)
{
    int peers = hotfix_comm_remote_group(comm)->grp_proc_count;
    ompi_request_t **requests = malloc((size_t)peers * sizeof *requests);
    if (!requests)
        return OMPI_ERR_OUT_OF_RESOURCE;

    ptrdiff_t stride = (type->super.ub - type->super.lb) * count;
    int started = 0, status = OMPI_SUCCESS;
    while (started < peers && status == OMPI_SUCCESS) {
        status = mca_pml.pml_isend(blocks + started * stride, (size_t)count, type, started,
                                   MCA_COLL_BASE_TAG_SCATTER, MCA_PML_BASE_SEND_STANDARD, comm,
                                   &requests[started]);
        started += status == OMPI_SUCCESS;
    }
    /* After a failure too: the caller may reuse the buffer once we return. */
    for (int i = 0; i < started; i++) {
        int result = ompi_request_wait(&requests[i], MPI_STATUS_IGNORE);
        if (requests[i] != MPI_REQUEST_NULL)
            ompi_request_free(&requests[i]);
        if (status == OMPI_SUCCESS)
            status = result;
    }
    free(requests);
    return status;
}

int safebasic_inter_scatter(const void *send, int send_count, ompi_datatype_t *send_type,
                            void *receive, int receive_count, ompi_datatype_t *receive_type,
                            int root, ompi_communicator_t *comm, mca_coll_base_module_t *module)
{
    (void)module;
    if (root == MPI_PROC_NULL)
        return OMPI_SUCCESS;
    if (root != MPI_ROOT)
        return mca_pml.pml_recv(receive, (size_t)receive_count, receive_type, root,
                                MCA_COLL_BASE_TAG_SCATTER, comm, MPI_STATUS_IGNORE);
    hotfix_count(FIX_inter_scatter_wait);
    return send_blocks(send, send_count, send_type, comm);
}
