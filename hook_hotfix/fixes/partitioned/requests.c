/* SPDX-License-Identifier: BSD-3-Clause */
#include "hook_hotfix/fixes/partitioned/requests.h"

#include "common/host/comm_references.h"
#include "hook_hotfix/fixes/partitioned/matching.h"
#include "hook_hotfix/fixes/partitioned/rounds.h"

#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct transfers running = TAILQ_HEAD_INITIALIZER(running);
static bool is_registered, is_matching;

/* It is false under the lock, since the pml may call the progress function. */
static bool has_work;

static void lock(void)
{
    if (opal_using_threads())
        pthread_mutex_lock(&mutex);
    __atomic_store_n(&has_work, false, __ATOMIC_RELAXED);
}

static void unlock(void)
{
    __atomic_store_n(&has_work, is_matching || !TAILQ_EMPTY(&running), __ATOMIC_RELAXED);
    if (opal_using_threads())
        pthread_mutex_unlock(&mutex);
}

static void complete(struct transfer *transfer)
{
    ompi_request_t *request = &transfer->request;
    request->req_status = (ompi_status_public_t){
        .MPI_SOURCE =
            transfer->sends && transfer->link ? transfer->comm->c_my_rank : transfer->peer,
        .MPI_TAG = transfer->link ? transfer->tag : MPI_ANY_TAG,
        .MPI_ERROR = transfer->error,
        ._ucount = transfer->plan.partitions * transfer->plan.partition_size};
    if (transfer->error != MPI_SUCCESS)
        request->req_type = HOTFIX_REQUEST_WITH_HANDLER;
    __atomic_thread_fence(__ATOMIC_RELEASE);
    ompi_request_complete(request, true);
}

static void retire(struct transfer *transfer)
{
    retire_transfer(transfer);
    is_matching = true;
}

static int end_rounds(void)
{
    int count = 0;
    for (struct transfer *transfer = TAILQ_FIRST(&running), *next; transfer; transfer = next) {
        next = TAILQ_NEXT(transfer, running);
        if (!round_is_over(transfer))
            continue;
        TAILQ_REMOVE(&running, transfer, running);
        transfer->is_running = false;
        if (transfer->is_freed)
            retire(transfer);
        else
            complete(transfer);
        count++;
    }
    return count;
}

__attribute__((noinline)) static int work(void)
{
    if (opal_using_threads() && pthread_mutex_trylock(&mutex) != 0)
        return 0;
    __atomic_store_n(&has_work, false, __ATOMIC_RELAXED);
    int count = 0;
    if (is_matching) {
        count = read_notices();
        is_matching = matching_needs_progress();
    }
    count += end_rounds();
    unlock();
    return count;
}

static int progress(void)
{
    return __atomic_load_n(&has_work, __ATOMIC_RELAXED) ? work() : 0;
}

static void start(struct transfer *transfer)
{
    ompi_request_t *request = &transfer->request;
    request->req_type = HOTFIX_PARTITIONED_REQUEST;
    request->req_status.MPI_ERROR = MPI_SUCCESS;
    request->req_complete = REQUEST_PENDING;
    request->req_state = OMPI_REQUEST_ACTIVE;
    if (transfer->peer == MPI_PROC_NULL) {
        complete(transfer);
        return;
    }
    transfer->is_running = true;
    TAILQ_INSERT_TAIL(&running, transfer, running);
    begin_round(transfer);
    if (transfer->stage == MADE) {
        note_first_start(transfer);
        is_matching = true;
    }
}

int start_partitioned(size_t count, ompi_request_t **requests)
{
    int status = MPI_SUCCESS;
    lock();
    for (size_t i = 0; i < count; i++) {
        struct transfer *transfer = (struct transfer *)requests[i];
        if (!is_ours(requests[i]))
            continue;
        if (transfer->is_running)
            status = MPI_ERR_REQUEST;
        else
            start(transfer);
    }
    unlock();
    return status;
}

static int free_request(ompi_request_t **request)
{
    struct transfer *transfer = (struct transfer *)*request;
    *request = MPI_REQUEST_NULL;
    lock();
    OMPI_REQUEST_FINI(&transfer->request);
    transfer->is_freed = true;
    if (!transfer->is_running)
        retire(transfer);
    unlock();
    return MPI_SUCCESS;
}

static bool allocate_round(struct transfer *send)
{
    send->messages = calloc(send->partitions + 1, sizeof(ompi_request_t *));
    send->is_ready = calloc(send->partitions + 1, sizeof *send->is_ready);
    send->gathered = calloc(send->partitions + 1, sizeof *send->gathered);
    return send->messages && send->is_ready && send->gathered;
}

int make_partitioned_request(const struct transfer *arguments, ompi_request_t **request)
{
    struct transfer *transfer = malloc(sizeof *transfer);
    if (!transfer)
        return MPI_ERR_NO_MEM;
    *transfer = *arguments;
    ompi_request_t *base = &transfer->request;
    OBJ_CONSTRUCT(base, ompi_request_t);
    OMPI_REQUEST_INIT(base, true);
    base->req_type = HOTFIX_PARTITIONED_REQUEST;
    base->req_status = ompi_status_empty;
    base->req_start = start_partitioned;
    base->req_free = free_request;
    base->req_mpi_object.comm = transfer->comm;
    hotfix_comm_retain(transfer->comm);
    OMPI_DATATYPE_RETAIN(transfer->type);

    lock();
    is_registered = is_registered || opal_progress_register(progress) == OPAL_SUCCESS;
    bool is_made =
        is_registered && (!transfer->sends || allocate_round(transfer)) && enter_transfer(transfer);
    is_matching = true;
    if (is_made)
        *request = base;
    else
        destroy_transfer(transfer);
    unlock();
    return is_made ? MPI_SUCCESS : MPI_ERR_NO_MEM;
}

__attribute__((noinline)) static int mark_range(struct transfer *send, size_t first, size_t last)
{
    if (!send->sends)
        return MPI_ERR_REQUEST;
    if (first >= send->partitions || last >= send->partitions)
        return first == last + 1 ? MPI_SUCCESS : MPI_ERR_ARG;
    if (send->peer == MPI_PROC_NULL)
        return MPI_SUCCESS;
    if (send->request.req_state != OMPI_REQUEST_ACTIVE)
        return MPI_ERR_REQUEST;
    bool is_settled = __atomic_load_n(&send->is_settled, __ATOMIC_ACQUIRE);
    int status = MPI_SUCCESS;
    if (!is_settled)
        lock();
    for (size_t partition = first; partition <= last && status == MPI_SUCCESS; partition++)
        status = mark_ready(send, partition);
    if (!is_settled)
        unlock();
    return status;
}

int partitions_are_ready(size_t first, size_t last, ompi_request_t *request)
{
    struct transfer *send = (struct transfer *)request;
    if (first == last && last < send->partitions && send->sends &&
        __atomic_load_n(&send->is_settled, __ATOMIC_ACQUIRE) && send->is_running)
        return mark_ready(send, first);
    return mark_range(send, first, last);
}

int test_partitions(size_t first, size_t last, int *arrived, ompi_request_t *request)
{
    struct transfer *receive = (struct transfer *)request;
    *arrived = true;
    if (request->req_state != OMPI_REQUEST_ACTIVE)
        return MPI_SUCCESS;
    if (receive->sends)
        return MPI_ERR_REQUEST;
    if (last >= receive->partitions)
        return MPI_ERR_ARG;
    if (REQUEST_COMPLETE(request)) {
        __atomic_thread_fence(__ATOMIC_ACQUIRE);
        return MPI_SUCCESS;
    }
    lock();
    for (size_t partition = first; partition <= last && *arrived; partition++)
        *arrived = has_arrived(receive, partition);
    unlock();
    if (!*arrived)
        opal_progress();
    return MPI_SUCCESS;
}

void end_partitioned_requests(void *unused)
{
    (void)unused;
    if (!is_registered)
        return;
    opal_progress_unregister(progress);
    is_registered = false;
    lock();
    TAILQ_INIT(&running);
    end_matching();
    unlock();
}
