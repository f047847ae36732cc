/* Transfers, atomics and flushes on the worker. */
#include "osc_ucxfix/clock.h"
#include "osc_ucxfix/own/worker.h"

#include <string.h>

enum {
    POLLS_PER_PROGRESS = 128, /* the peer may need this process's other traffic to move */
    QUEUED_PER_POLL = 64
};

#define FOREVER UINT64_MAX

static const ucp_request_param_t plain;

static int error_class(ucs_status_t status)
{
    if (status == UCS_OK)
        return MPI_SUCCESS;
    return status == UCS_ERR_NO_MEMORY ? MPI_ERR_NO_MEM : MPI_ERR_OTHER;
}

/* With the worker's lock held. */
static int await(ucs_status_ptr_t request, uint64_t deadline)
{
    if (!UCS_PTR_IS_PTR(request))
        return error_class(UCS_PTR_STATUS(request));
    ucs_status_t status;
    for (unsigned polls = 1; (status = ucp.request_check_status(request)) == UCS_INPROGRESS;
         polls++) {
        if (polls % POLLS_PER_PROGRESS) {
            worker_poll();
            continue;
        }
        if (deadline != FOREVER && nanoseconds_now() > deadline)
            break;
        mutex_leave(&worker.lock);
        opal_progress();
        mutex_enter(&worker.lock);
    }
    ucp.request_free(request);
    return error_class(status);
}

static void count_down(void *request, ucs_status_t status, void *argument)
{
    struct tally *tally = argument;
    ucp.request_free(request);
    if (status != UCS_OK)
        tally->status = error_class(status);
    tally_drop(tally);
}

static ucp_request_param_t reporting_to(struct tally *tally)
{
    return (ucp_request_param_t){.op_attr_mask =
                                     UCP_OP_ATTR_FIELD_CALLBACK | UCP_OP_ATTR_FIELD_USER_DATA,
                                 .cb.send = count_down,
                                 .user_data = tally};
}

/* With the worker's lock held. UCP calls count_down only for a request, and only from progress. */
static int let_run(ucs_status_ptr_t request, struct tally *tally)
{
    static unsigned queued;
    if (!UCS_PTR_IS_PTR(request))
        return error_class(UCS_PTR_STATUS(request));
    if (tally)
        __atomic_add_fetch(&tally->pending, 1, __ATOMIC_RELAXED);
    else
        ucp.request_free(request);
    if (++queued % QUEUED_PER_POLL == 0)
        worker_poll();
    return MPI_SUCCESS;
}

/* With the worker's lock held. */
static int start(const struct remote *at, bool is_put, void *local, size_t size,
                 struct tally *tally)
{
    const ucp_request_param_t reporting = reporting_to(tally);
    const ucp_request_param_t *details = tally ? &reporting : &plain;
    ucp_ep_h endpoint = at->link->endpoint;
    at->link->started++;
    return let_run(is_put ? ucp.put_nbx(endpoint, local, size, at->address, at->key, details)
                          : ucp.get_nbx(endpoint, local, size, at->address, at->key, details),
                   tally);
}

int fabric_put(const struct remote *to, const void *from, size_t size, struct tally *tally)
{
    mutex_enter(&worker.lock);
    int status = start(to, true, (void *)from, size, tally);
    mutex_leave(&worker.lock);
    return status;
}

int fabric_get(const struct remote *from, void *to, size_t size, struct tally *tally)
{
    mutex_enter(&worker.lock);
    int status = start(from, false, to, size, tally);
    mutex_leave(&worker.lock);
    return status;
}

bool fabric_delegate(const struct remote *remote, bool is_put, void *local, size_t size)
{
    mutex_enter(&worker.lock);
    bool posted =
        errand_post(&remote->link->errand, remote, is_put ? ERRAND_PUT : ERRAND_GET, local, size);
    mutex_leave(&worker.lock);
    return posted;
}

int fabric_read(const struct remote *from, void *to, size_t size)
{
    mutex_enter(&worker.lock);
    int status = await(
        ucp.get_nbx(from->link->endpoint, to, size, from->address, from->key, &plain), FOREVER);
    mutex_leave(&worker.lock);
    return status;
}

int fabric_atomic(const struct remote *at, enum fabric_atomic action, size_t size,
                  const void *operand, void *value)
{
    static const ucp_atomic_op_t codes[] = {[FABRIC_ADD] = UCP_ATOMIC_OP_ADD,
                                            [FABRIC_SWAP] = UCP_ATOMIC_OP_SWAP,
                                            [FABRIC_COMPARE_AND_SWAP] = UCP_ATOMIC_OP_CSWAP};
    const ucp_request_param_t details = {
        .op_attr_mask = UCP_OP_ATTR_FIELD_DATATYPE | (value ? UCP_OP_ATTR_FIELD_REPLY_BUFFER : 0),
        .datatype = ucp_dt_make_contig(size),
        .reply_buffer = value};
    mutex_enter(&worker.lock);
    at->link->started += !value;
    int status = await(ucp.atomic_op_nbx(at->link->endpoint, codes[action], operand, 1, at->address,
                                         at->key, &details),
                       FOREVER);
    mutex_leave(&worker.lock);
    return status;
}

bool fabric_delegate_update(const struct remote *at, enum fabric_atomic action, size_t size,
                            const void *operand, void *value)
{
    struct errand *errand = &at->link->errand;
    struct update update = {.action = action, .width = (uint32_t)size};
    memcpy(&update.operand, operand, size);
    if (action == FABRIC_COMPARE_AND_SWAP)
        memcpy(&update.value, value, size);
    mutex_enter(&worker.lock);
    bool done = errand_post(errand, at, ERRAND_UPDATE, &update, sizeof update) &&
                errand_await(errand, worker.mailbox.base);
    mutex_leave(&worker.lock);
    if (done)
        memcpy(value, &update.value, size);
    return done;
}

/* With the worker's lock held. */
static int settle(struct errand *errand)
{
    if (!errand->pending || errand_await(errand, worker.mailbox.base))
        return MPI_SUCCESS;
    return start(&errand->remote, errand->kind == ERRAND_PUT, errand->local, errand->size, NULL);
}

int fabric_flush_until(fabric_link link, uint64_t deadline)
{
    mutex_enter(&worker.lock);
    int status = settle(&link->errand);
    uint64_t started = link->started;
    if (status == MPI_SUCCESS && link->flushed != started)
        status = await(ucp.ep_flush_nbx(link->endpoint, &plain), deadline);
    if (status == MPI_SUCCESS && started > link->flushed)
        link->flushed = started;
    mutex_leave(&worker.lock);
    return status;
}

int fabric_flush(fabric_link link)
{
    return fabric_flush_until(link, FOREVER);
}
