/* Transfers, atomics and flushes on the worker. */
#include "osc_ucxfix/lib/own_window/worker.h"

enum {
    POLLS_PER_PROGRESS = 128, /* the peer may need this process's other traffic to move */
    QUEUED_PER_POLL = 64
};

static const ucp_request_param_t plain;

static int error_class(ucs_status_t status)
{
    if (status == UCS_OK)
        return MPI_SUCCESS;
    return status == UCS_ERR_NO_MEMORY ? MPI_ERR_NO_MEM : MPI_ERR_OTHER;
}

/* With the worker's lock held. */
static int await(ucs_status_ptr_t request)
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
    ucp_rkey_h key = at->key.handle;
    at->link->started++;
    return let_run(is_put ? ucp.put_nbx(endpoint, local, size, at->address, key, details)
                          : ucp.get_nbx(endpoint, local, size, at->address, key, details),
                   tally);
}

int fabric_start(const struct remote *at, bool is_put, void *local, size_t size,
                 struct tally *tally)
{
    mutex_enter(&worker.lock);
    bool delegated =
        !tally && !at->key.is_mapped && errand_post(&at->link->errand, at, is_put, local, size);
    int status = delegated ? MPI_SUCCESS : start(at, is_put, local, size, tally);
    mutex_leave(&worker.lock);
    return status;
}

int traffic_fetch(const struct remote *from, void *to, size_t size)
{
    mutex_enter(&worker.lock);
    int status =
        await(ucp.get_nbx(from->link->endpoint, to, size, from->address, from->key.handle, &plain));
    mutex_leave(&worker.lock);
    return status;
}

/* UCP emulates atomics with the target's processor, which may be unable to reach a GPU. */
bool fabric_prefers_atomic(const struct remote *at)
{
    return at->link->host_only && (at->key.is_mapped || !at->link->errand.mailbox);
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
    at->link->has_silent_atomics |= !value;
    int status = await(ucp.atomic_op_nbx(at->link->endpoint, codes[action], operand, 1, at->address,
                                         at->key.handle, &details));
    mutex_leave(&worker.lock);
    return status;
}

/* With the worker's lock held. */
static int settle(struct errand *errand)
{
    if (!errand->pending || errand_await(errand, &worker.root->mailbox))
        return MPI_SUCCESS;
    return start(&errand->remote, errand->is_put, errand->local, errand->size, NULL);
}

int fabric_flush(fabric_link link)
{
    mutex_enter(&worker.lock);
    int status = settle(&link->errand);
    uint64_t started = link->started;
    if (status == MPI_SUCCESS && link->flushed != started)
        status = await(ucp.ep_flush_nbx(link->endpoint, &plain));
    if (status == MPI_SUCCESS && started > link->flushed)
        link->flushed = started;
    mutex_leave(&worker.lock);
    return status;
}

int fabric_drain(fabric_link link)
{
    mutex_enter(&worker.lock);
    link->started += link->has_silent_atomics;
    link->has_silent_atomics = false;
    mutex_leave(&worker.lock);
    return fabric_flush(link);
}
