/* SPDX-License-Identifier: BSD-3-Clause */
/* Transfers, atomics and flushes on the worker. */
#include "osc_ucxfix/lib/own_window/worker.h"

enum {
    QUEUED_PER_POLL = 64
};

static const ucp_request_param_t plain;

static int error_class(ucs_status_t status)
{
    if (status == UCS_OK)
        return MPI_SUCCESS;
    return status == UCS_ERR_NO_MEMORY ? MPI_ERR_NO_MEM : MPI_ERR_OTHER;
}

/* Ends the request, and releases the worker's lock, under which it was made. */
static int await_and_unlock(ucs_status_ptr_t request)
{
    ucs_status_t status = UCS_PTR_STATUS(request);
    if (UCS_PTR_IS_PTR(request)) {
        for (unsigned polls = 1; (status = ucp.request_check_status(request)) == UCS_INPROGRESS;
             polls++)
            worker_wait(polls);
        ucp.request_free(request);
    }
    mutex_leave(&worker.lock);
    return error_class(status);
}

/* UCP calls this only for a request that it has returned, and only from its progress. */
static void count_down(void *request, ucs_status_t status, void *argument)
{
    struct tally *tally = argument;
    ucp.request_free(request);
    if (status != UCS_OK)
        tally->status = error_class(status);
    tally_drop(tally);
}

int link_start(const struct remote *at, bool is_put, void *local, size_t size, struct tally *tally)
{
    static unsigned queued;
    const uint32_t reporting = UCP_OP_ATTR_FIELD_CALLBACK | UCP_OP_ATTR_FIELD_USER_DATA;
    const ucp_request_param_t *details = tally ? &(ucp_request_param_t){.op_attr_mask = reporting,
                                                                        .cb.send = count_down,
                                                                        .user_data = tally}
                                               : &plain;
    ucp_ep_h endpoint = at->link->endpoint;
    mutex_enter(&worker.lock);
    ucs_status_ptr_t request =
        is_put ? ucp.put_nbx(endpoint, local, size, at->address, at->key.handle, details)
               : ucp.get_nbx(endpoint, local, size, at->address, at->key.handle, details);
    bool is_pending = UCS_PTR_IS_PTR(request);
    if (is_pending && tally)
        __atomic_add_fetch(&tally->pending, 1, __ATOMIC_RELAXED);
    else if (is_pending)
        ucp.request_free(request);
    if (is_pending && ++queued % QUEUED_PER_POLL == 0)
        worker_poll();
    mutex_leave(&worker.lock);
    return is_pending ? MPI_SUCCESS : error_class(UCS_PTR_STATUS(request));
}

bool link_try_mailbox(const struct remote *at, bool is_put, void *local, size_t size)
{
    struct link *link = at->link;
    const struct known_chunk *first = __atomic_load_n(&link->chunks, __ATOMIC_ACQUIRE);
    if (at->key.mapped || !link->may_use_mailbox || !first || !first->key.mapped)
        return false;
    mutex_enter(&worker.lock);
    bool done = mailbox_transfer((struct mailbox *)first->key.mapped, worker.first_chunk.base,
                                 &link->backoff, is_put, at->address, local, size);
    mutex_leave(&worker.lock);
    return done;
}

int link_fetch(const struct remote *from, void *to, size_t size)
{
    mutex_enter(&worker.lock);
    return await_and_unlock(
        ucp.get_nbx(from->link->endpoint, to, size, from->address, from->key.handle, &plain));
}

int link_atomic(const struct remote *at, bool adds, uint64_t operand, uint64_t *value)
{
    HOTFIX_ASSERT(at->address % sizeof operand == 0 && (adds || value));
    const ucp_request_param_t details = {
        .op_attr_mask = UCP_OP_ATTR_FIELD_DATATYPE | (value ? UCP_OP_ATTR_FIELD_REPLY_BUFFER : 0),
        .datatype = ucp_dt_make_contig(sizeof operand),
        .reply_buffer = value};
    mutex_enter(&worker.lock);
    return await_and_unlock(ucp.atomic_op_nbx(at->link->endpoint,
                                              adds ? UCP_ATOMIC_OP_ADD : UCP_ATOMIC_OP_CSWAP,
                                              &operand, 1, at->address, at->key.handle, &details));
}

int link_flush(struct link *link)
{
    mutex_enter(&worker.lock);
    return await_and_unlock(link->endpoint ? ucp.ep_flush_nbx(link->endpoint, &plain) : NULL);
}
