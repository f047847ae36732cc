/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi_comm_request_progress replaces the error of MPI_Isendrecv's receive with the result of
 * ompi_isendrecv_complete_func, which is always success. MPI_Isendrecv_replace has the same fault.
 * We return the error in that function's place, and direct it to the communicator's handler.
 *
 * Upstream: no report found. */
#include "common/host/comm_references.h"
#include "common/host/requests.h"
#include "hook_hotfix/lib/descriptor.h"
#include "hook_hotfix/lib/lost_errors.h"

static __typeof__(&ompi_comm_request_schedule_append_w_flags) next_append;
static ompi_request_free_fn_t next_free;

/* libmpi recycles the request. It also looks for the handler after freeing it, so a communicator
 * that nobody else holds is kept until MPI ends, and must not pass for a connected one then. */
static int free_failed(ompi_request_t **request)
{
    ompi_communicator_t *comm = (*request)->req_mpi_object.comm;
    HOTFIX_WRITE((*request)->req_type, OMPI_REQUEST_COMM);
    HOTFIX_WRITE((*request)->req_free, next_free);
    if (comm->super.s_base.obj_reference_count > 1)
        OBJ_RELEASE(comm);
    else
        HOTFIX_WRITE(comm->c_flags, comm->c_flags & ~(uint32_t)OMPI_COMM_DYNAMIC);
    return ompi_request_free(request);
}

/* Returns the error to report. The parts of the request still hold the communicator. */
RARELY_CALLED static int meet_failure(ompi_request_t *request)
{
    if (hotfix_found(FIX_isendrecv_truncation, HOTFIX_HIT))
        hotfix_describe(FIX_isendrecv_truncation, HOTFIX_HIT, "MPI_Isendrecv", "error %d",
                        request->req_status.MPI_ERROR);
    if (!count_repair(FIX_isendrecv_truncation))
        return MPI_SUCCESS;
    watch_for_lost_errors(FIX_isendrecv_truncation);
    if (request->req_mpi_object.comm) {
        hotfix_comm_retain(request->req_mpi_object.comm);
        next_free = request->req_free;
        HOTFIX_WRITE(request->req_free, free_failed);
        HOTFIX_WRITE(request->req_type, HOTFIX_REQUEST_WITH_HANDLER);
    }
    return request->req_status.MPI_ERROR;
}

static int finish(ompi_comm_request_t *request)
{
    ompi_request_t *base = &request->super;
    int error = base->req_status.MPI_ERROR == MPI_SUCCESS ? MPI_SUCCESS : meet_failure(base);
    int status = ((ompi_comm_request_callback_fn_t)base->req_complete_cb_data)(request);
    return status == MPI_SUCCESS ? error : status;
}

/* Only those two calls pass a flag. The receive is the first of their parts. */
static int append(ompi_comm_request_t *request, ompi_comm_request_callback_fn_t callback,
                  ompi_request_t *parts[], int count, uint32_t flags)
{
    if (!flags || count == 0)
        return next_append(request, callback, parts, count, flags);
    HOTFIX_WRITE(request->super.req_complete_cb_data, (void *)callback);
    HOTFIX_WRITE(request->super.req_mpi_object, parts[0]->req_mpi_object);
    return next_append(request, finish, parts, count, flags);
}

const struct library_fix isendrecv_truncation_fix = {
    {FIX_isendrecv_truncation, .disarm = stop_watching_for_lost_errors, .reads = READS_REQUESTS},
    .hooks = HOOKS({IMPORT_HOOK(ompi_comm_request_schedule_append_w_flags, next_append, append)})};
