/* SPDX-License-Identifier: BSD-3-Clause */
/* The requests of mca_pml_ucx_irecv and its like, and matched messages, hold no reference to their
 * communicator. Once that is freed, its context id is given out again, and a receive that is still
 * posted takes the new communicator's messages. We hold the reference for them.
 *
 * Upstream: no report found. */
#include "common/findings.h"
#include "common/host/comm_references.h"
#include "ompi/message/message.h"
#include "pml_sync/fixes/freed_comm_pending/observing.h"
#include "pml_sync/lib/descriptor.h"
#include "pml_sync/lib/requests.h"

#include <stdlib.h>

static mca_pml_base_module_t next;
static ompi_request_free_fn_t next_free[2]; /* by whether a request is persistent */

/* Requests that the program freed before they completed. They are looked at in turn. */
static struct orphan {
    struct orphan *next;
    ompi_request_t *request;
} * orphans, **next_to_check = &orphans;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool reaping;

/* Whether a receive would have taken the wrong message depends on what the peers sent. */
RARELY_CALLED static void meet_freed_comm(ompi_communicator_t *comm, int error)
{
    RECORD_FINDING(FIX_freed_comm_pending, HOTFIX_EXPOSED,
                   "a request or message that outlived its communicator");
    count_repair(FIX_freed_comm_pending);
    if (error != MPI_SUCCESS && on_failure_after_free)
        on_failure_after_free(comm);
}

static void release(ompi_communicator_t *comm, int error)
{
    if (references_to(comm) == 1)
        meet_freed_comm(comm, error);
    OBJ_RELEASE(comm);
}

/* UCX recycles requests without setting them up again. */
static int give_back(ompi_request_t **request)
{
    HOTFIX_WRITE((*request)->req_free, next_free[(*request)->req_persistent]);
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

RARELY_CALLED static int adopt(ompi_request_t **request)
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

static int free_holding(ompi_request_t **request)
{
    /* Components free a request in its completion callback, before it is marked complete. */
    bool pending = !REQUEST_COMPLETE(*request) && (*request)->req_state == OMPI_REQUEST_ACTIVE &&
                   !(*request)->req_complete_cb_data;
    return OPAL_UNLIKELY(pending) ? adopt(request) : free_finished(request);
}

/* A request that does not know its communicator is one of MPI_Imrecv. It is matched already, and
 * will not look for the error handler there either. */
static int hold(int status, ompi_communicator_t *comm, ompi_request_t **request)
{
    if (status != OMPI_SUCCESS || (*request)->req_mpi_object.comm != comm)
        return status;
    hotfix_comm_retain(comm);
    HOTFIX_WRITE((*request)->req_complete_cb_data, NULL);
    HOOK_REQUEST((*request)->req_free, next_free[(*request)->req_persistent], free_holding);
    return OMPI_SUCCESS;
}

static int hold_for_irecv(void *buffer, size_t count, ompi_datatype_t *type, int peer, int tag,
                          ompi_communicator_t *comm, ompi_request_t **request)
{
    if (OMPI_COMM_IS_INTRINSIC(comm))
        return next.pml_irecv(buffer, count, type, peer, tag, comm, request);
    return hold(next.pml_irecv(buffer, count, type, peer, tag, comm, request), comm, request);
}

static int hold_for_irecv_init(void *buffer, size_t count, ompi_datatype_t *type, int peer, int tag,
                               ompi_communicator_t *comm, ompi_request_t **request)
{
    return hold(next.pml_irecv_init(buffer, count, type, peer, tag, comm, request), comm, request);
}

static int hold_for_isend_init(const void *buffer, size_t count, ompi_datatype_t *type, int peer,
                               int tag, mca_pml_base_send_mode_t mode, ompi_communicator_t *comm,
                               ompi_request_t **request)
{
    return hold(next.pml_isend_init(buffer, count, type, peer, tag, mode, comm, request), comm,
                request);
}

static int hold_for_improbe(int peer, int tag, ompi_communicator_t *comm, int *matched,
                            ompi_message_t **message, ompi_status_public_t *found)
{
    int status = next.pml_improbe(peer, tag, comm, matched, message, found);
    if (status == OMPI_SUCCESS && *matched)
        hotfix_comm_retain(comm);
    return status;
}

static int hold_for_mprobe(int peer, int tag, ompi_communicator_t *comm, ompi_message_t **message,
                           ompi_status_public_t *found)
{
    int status = next.pml_mprobe(peer, tag, comm, message, found);
    if (status == OMPI_SUCCESS)
        hotfix_comm_retain(comm);
    return status;
}

static int hold_for_imrecv(void *buffer, size_t count, ompi_datatype_t *type,
                           ompi_message_t **message, ompi_request_t **request)
{
    ompi_communicator_t *comm = (*message)->comm;
    int status = hold(next.pml_imrecv(buffer, count, type, message, request), comm, request);
    release(comm, status);
    return status;
}

static int hold_for_mrecv(void *buffer, size_t count, ompi_datatype_t *type,
                          ompi_message_t **message, ompi_status_public_t *received)
{
    ompi_communicator_t *comm = (*message)->comm;
    int status = next.pml_mrecv(buffer, count, type, message, received);
    release(comm, status);
    return status;
}

/* Open MPI itself releases the communicators that remain at the end. */
static void disarm(void)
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

static const struct pml_hook hooks[] = {
    {PML_HOOK(pml_irecv, next.pml_irecv, hold_for_irecv, NULL)},
    {PML_HOOK(pml_irecv_init, next.pml_irecv_init, hold_for_irecv_init, NULL)},
    {PML_HOOK(pml_isend_init, next.pml_isend_init, hold_for_isend_init, NULL)},
    {PML_HOOK(pml_improbe, next.pml_improbe, hold_for_improbe, NULL)},
    {PML_HOOK(pml_mprobe, next.pml_mprobe, hold_for_mprobe, NULL)},
    {PML_HOOK(pml_imrecv, next.pml_imrecv, hold_for_imrecv, NULL)},
    {PML_HOOK(pml_mrecv, next.pml_mrecv, hold_for_mrecv, NULL)},
    {PML_HOOK(pml_irecv, after_counting.pml_irecv, NULL, count_irecv)},
    {PML_HOOK(pml_irecv_init, after_counting.pml_irecv_init, NULL, count_irecv_init)},
    {PML_HOOK(pml_add_comm, after_counting.pml_add_comm, NULL, add_counted_comm)},
    {PML_HOOK(pml_del_comm, after_counting.pml_del_comm, NULL, delete_counted_comm)},
    {0}};

const struct pml_fix freed_comm_pending_fix = {
    {FIX_freed_comm_pending, .disarm = disarm, .reads = READS_REQUESTS},
    .components = PML_UCX,
    .hooks = hooks};
