/* SPDX-License-Identifier: BSD-3-Clause */
/* The start of every operation, and the requests of MPI_Rput and MPI_Rget. */
#include "osc_ucxfix/lib/own_window/own.h"

#include <stdlib.h>

/* A generalized request, and the transfers that it stands for. */
struct tracked {
    struct tally tally;
    MPI_Request request;
};

static int report_status(void *state, MPI_Status *status)
{
    *status = ompi_request_empty.req_status;
    return ((struct tracked *)state)->tally.status;
}

static int forget(void *state)
{
    free(state);
    return MPI_SUCCESS;
}

static int refuse_cancel(void *state, int complete)
{
    (void)state, (void)complete;
    return MPI_ERR_REQUEST;
}

static void end_tracking(struct tally *tally)
{
    struct tracked *tracked = (struct tracked *)tally;
    if (tracked->request)
        PMPI_Grequest_complete(tracked->request);
    else
        free(tracked);
}

static int transfer_with_request(struct peer *peer, struct transfer *transfer, MPI_Request *request)
{
    struct tracked *tracked = malloc(sizeof *tracked);
    if (!tracked)
        return MPI_ERR_NO_MEM;
    *tracked = (struct tracked){.tally = {.pending = 1, .on_zero = end_tracking}};
    transfer->tally = &tracked->tally;
    int status = own_transfer(peer, transfer);
    bool ended = __atomic_load_n(&tracked->tally.pending, __ATOMIC_ACQUIRE) == 1;
    if (status == MPI_SUCCESS)
        status = ended ? tracked->tally.status
                       : PMPI_Grequest_start(report_status, forget, refuse_cancel, tracked,
                                             &tracked->request);
    if (status == MPI_SUCCESS)
        *request = ended ? &ompi_request_empty : tracked->request;
    tally_drop(&tracked->tally);
    return status;
}

/* As in a message, the receiving side may be the larger. */
static bool overflows(const struct operation *operation)
{
    size_t target = buffer_bytes(&operation->target);
    return buffer_bytes(&operation->origin) > target ||
           (fetches(operation) && target > buffer_bytes(&operation->result));
}

static int perform(struct own_window *own, struct peer *peer, const struct operation *operation)
{
    const struct member *member = &own->members[operation->rank];
    struct buffer target = operation->target;
    target.address = (intptr_t)(member->base + (uint64_t)target.address * member->unit);
    if (own->flavor == MPI_WIN_FLAVOR_DYNAMIC) {
        if (operation->kind == PUT && own_try_checked_put(peer, &operation->origin, &target))
            return operation_done(operation, MPI_SUCCESS);
        int status = own_refresh_cache(peer);
        if (status != MPI_SUCCESS)
            return status;
    }
    if (!is_transfer(operation))
        return operation_done(operation, own_accumulate(own, peer, operation, &target));
    bool is_get = operation->kind == GET;
    struct transfer transfer = {!is_get, is_get ? operation->result : operation->origin, target,
                                buffer_bytes(is_get ? &target : &operation->origin), NULL};
    return operation->request ? transfer_with_request(peer, &transfer, operation->request)
                              : own_transfer(peer, &transfer);
}

int own_perform(struct window *window, const struct operation *operation)
{
    struct own_window *own = own_of(window->win);
    const struct member *member = &own->members[operation->rank];
    mutex_enter(&own->mutex);
    bool in_epoch = own->fenced || own->locked_all || member->access;
    struct peer *peer = member->peer ? member->peer : own_meet_peer(own, operation->rank);
    mutex_leave(&own->mutex);
    if (!in_epoch)
        return MPI_ERR_RMA_SYNC;
    if (operation->target.count == 0 || (operation->kind == GET && operation->result.count == 0))
        return operation_done(operation, MPI_SUCCESS);
    if (overflows(operation))
        return MPI_ERR_TRUNCATE;
    if (!peer)
        return MPI_ERR_NO_MEM;

    mutex_enter(&peer->mutex);
    int status = perform(own, peer, operation);
    mutex_leave(&peer->mutex);
    if (operation->request)
        own_keep_moving(own);
    return status;
}
