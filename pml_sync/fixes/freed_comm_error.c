/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi_errhandler_request_invoke and MPI_Mrecv free a failed request first, and then look up its
 * communicator's error handler. If the program has freed the communicator, the request's reference
 * was the last, and the handler is read from freed memory. We keep such a communicator until the
 * next one is made.
 *
 * Upstream: no report found. */
#include "common/findings.h"
#include "ompi/message/message.h"
#include "pml_sync/lib/descriptor.h"
#include "pml_sync/lib/requests.h"

#include <stdlib.h>

static mca_pml_base_module_t next;
static ompi_request_free_fn_t next_free;

static struct kept {
    struct kept *next;
    ompi_communicator_t *comm;
} * kept;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void keep(ompi_communicator_t *comm)
{
    OBJ_RETAIN(comm);
    /* MPI_Finalize must not take it for one that is still connected. */
    HOTFIX_WRITE(comm->c_flags, comm->c_flags & ~(uint32_t)OMPI_COMM_DYNAMIC);
    struct kept *entry = malloc(sizeof *entry);
    if (!entry)
        return; /* which keeps it to the end */
    pthread_mutex_lock(&lock);
    *entry = (struct kept){kept, comm};
    kept = entry;
    pthread_mutex_unlock(&lock);
}

RARELY_CALLED static void meet_failure(ompi_communicator_t *comm)
{
    /* After MPI_Request_free, no handler is called. */
    bool is_raised = is_called_from("@(ompi_errhandler_request_invoke|?(P)MPI_Mrecv)");
    RECORD_FINDING(FIX_freed_comm_error, is_raised ? HOTFIX_HIT : HOTFIX_EXPOSED,
                   "a receive that failed after MPI_Comm_free");
    if (comm && count_repair(FIX_freed_comm_error))
        keep(comm);
}

static void empty_list(bool release)
{
    pthread_mutex_lock(&lock);
    struct kept *entry = kept;
    kept = NULL;
    pthread_mutex_unlock(&lock);
    while (entry) {
        struct kept *following = entry->next;
        if (release)
            OBJ_RELEASE(entry->comm);
        free(entry);
        entry = following;
    }
}

RARELY_CALLED static int release_and_add(ompi_communicator_t *comm)
{
    empty_list(true);
    return next.pml_add_comm(comm);
}

static int add_next_comm(ompi_communicator_t *comm)
{
    return __atomic_load_n(&kept, __ATOMIC_RELAXED) ? release_and_add(comm)
                                                    : next.pml_add_comm(comm);
}

RARELY_CALLED static int free_failed_receive(ompi_request_t **request)
{
    ompi_communicator_t *comm = (*request)->req_mpi_object.comm;
    if (references_to(comm) == 1)
        meet_failure(comm);
    return next_free(request);
}

static int free_receive(ompi_request_t **request)
{
    HOTFIX_WRITE((*request)->req_free, next_free);
    return (*request)->req_status.MPI_ERROR == MPI_SUCCESS ? next_free(request)
                                                           : free_failed_receive(request);
}

static int watch(int status, ompi_request_t **request)
{
    if (status == OMPI_SUCCESS)
        HOOK_REQUEST((*request)->req_free, next_free, free_receive);
    return status;
}

static int watch_irecv(void *buffer, size_t count, ompi_datatype_t *type, int peer, int tag,
                       ompi_communicator_t *comm, ompi_request_t **request)
{
    /* A predefined communicator is never freed, and a negative tag is a collective's. */
    if (OMPI_COMM_IS_INTRINSIC(comm) || tag < MPI_ANY_TAG)
        return next.pml_irecv(buffer, count, type, peer, tag, comm, request);
    return watch(next.pml_irecv(buffer, count, type, peer, tag, comm, request), request);
}

static int watch_irecv_init(void *buffer, size_t count, ompi_datatype_t *type, int peer, int tag,
                            ompi_communicator_t *comm, ompi_request_t **request)
{
    return watch(next.pml_irecv_init(buffer, count, type, peer, tag, comm, request), request);
}

static int watch_imrecv(void *buffer, size_t count, ompi_datatype_t *type, ompi_message_t **message,
                        ompi_request_t **request)
{
    return watch(next.pml_imrecv(buffer, count, type, message, request), request);
}

/* ob1 goes on with the request of the matched probe, and frees it before it returns. */
static int watch_mrecv(void *buffer, size_t count, ompi_datatype_t *type, ompi_message_t **message,
                       ompi_status_public_t *status)
{
    ompi_request_t *request = (*message)->req_ptr;
    watch(OMPI_SUCCESS, &request);
    return next.pml_mrecv(buffer, count, type, message, status);
}

/* pml/ucx's requests hold no reference. The fix that makes up for that tells us of failures. */
static const char *why_unused(unsigned components)
{
    bool is_told =
        hotfix_is_on(FIX_freed_comm_pending) ||
        (hotfix_is_observed(FIX_freed_comm_pending) && hotfix_is_observed(FIX_freed_comm_error));
    return components & PML_UCX && !is_told ? "on pml/ucx it needs freed_comm_pending" : NULL;
}

static const char *arm(void)
{
    on_failure_after_free = meet_failure;
    return NULL;
}

/* Open MPI itself releases the communicators that remain at the end. */
static void disarm(void)
{
    on_failure_after_free = NULL;
    empty_list(false);
}

static const struct pml_hook hooks[] = {
    {PML_HOOK(pml_add_comm, next.pml_add_comm, add_next_comm, NULL)},
    {PML_HOOK(pml_irecv, next.pml_irecv, watch_irecv, watch_irecv), .only_with = PML_OB1},
    {PML_HOOK(pml_irecv_init, next.pml_irecv_init, watch_irecv_init, watch_irecv_init),
     .only_with = PML_OB1},
    {PML_HOOK(pml_imrecv, next.pml_imrecv, watch_imrecv, watch_imrecv), .only_with = PML_OB1},
    {PML_HOOK(pml_mrecv, next.pml_mrecv, watch_mrecv, watch_mrecv), .only_with = PML_OB1},
    {0}};

const struct pml_fix freed_comm_error_fix = {
    {FIX_freed_comm_error, arm, disarm, .reads = READS_REQUESTS},
    .components = PML_OB1 | PML_UCX,
    .why_unused = why_unused,
    .hooks = hooks};
