/* The start of every operation, and puts and gets. */
#include "common/host/osc_ops.h"
#include "osc_ucxfix/own/own.h"

#include <stdlib.h>
#include <sys/param.h>

static size_t room_in_latest(const struct peer *peer, uint64_t address)
{
    return peer->latest.range.base + peer->latest.range.size - address;
}

/* Within the region that was located last. */
static int move(struct own_window *own, struct peer *peer, const struct transfer *transfer,
                char *local, uint64_t address, size_t size)
{
    bool is_put = transfer->direction == PUT;
    if (peer->rank == own->rank)
        return copy_bytes(is_put ? (char *)address : local, is_put ? local : (char *)address, size);
    const struct remote remote = {peer->control.link, peer->latest.key, address};
    peer->unflushed = true;
    if (!transfer->tally && !peer->latest.is_mapped &&
        fabric_delegate(&remote, is_put, local, size))
        return MPI_SUCCESS;
    return is_put ? fabric_put(&remote, local, size, transfer->tally)
                  : fabric_get(&remote, local, size, transfer->tally);
}

static int check_attached(struct own_window *own, struct peer *peer,
                          const struct transfer *transfer)
{
    struct blocks remote;
    int status = blocks_open(&remote, &transfer->remote);
    for (size_t left = transfer->bytes; left > 0 && status == MPI_SUCCESS;) {
        uint64_t address = (uint64_t)(transfer->remote.address + remote.offset);
        status = own_locate(own, peer, address);
        size_t size = MIN(MIN(left, remote.size), room_in_latest(peer, address));
        blocks_skip(&remote, size);
        left -= size;
    }
    blocks_close(&remote);
    return status;
}

static int move_blocks(struct own_window *own, struct peer *peer, const struct transfer *transfer)
{
    struct blocks local, remote;
    int status = blocks_open(&local, &transfer->local);
    int remote_status = blocks_open(&remote, &transfer->remote);
    status = status == MPI_SUCCESS ? remote_status : status;
    for (size_t left = transfer->bytes; left > 0 && status == MPI_SUCCESS;) {
        uint64_t address = (uint64_t)(transfer->remote.address + remote.offset);
        status = own_locate(own, peer, address);
        if (status != MPI_SUCCESS)
            break;
        size_t size = MIN(MIN(left, local.size), MIN(remote.size, room_in_latest(peer, address)));
        status = move(own, peer, transfer, (char *)(transfer->local.address + local.offset),
                      address, size);
        blocks_skip(&local, size);
        blocks_skip(&remote, size);
        left -= size;
    }
    blocks_close(&local);
    blocks_close(&remote);
    return status;
}

int own_transfer(struct own_window *own, struct peer *peer, const struct transfer *transfer)
{
    const struct buffer *local = &transfer->local, *remote = &transfer->remote;
    if (transfer->bytes == 0)
        return MPI_SUCCESS;
    if (buffer_is_contiguous(local) && buffer_is_contiguous(remote)) {
        uint64_t address = (uint64_t)(remote->address + remote->type->super.true_lb);
        int status = own_locate(own, peer, address);
        if (status != MPI_SUCCESS)
            return status;
        if (transfer->bytes <= room_in_latest(peer, address))
            return move(own, peer, transfer, (char *)(local->address + local->type->super.true_lb),
                        address, transfer->bytes);
    }
    int status = check_attached(own, peer, transfer);
    return status == MPI_SUCCESS ? move_blocks(own, peer, transfer) : status;
}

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

static int transfer_with_request(struct own_window *own, struct peer *peer,
                                 struct transfer *transfer, MPI_Request *request)
{
    struct tracked *tracked = malloc(sizeof *tracked);
    if (!tracked)
        return MPI_ERR_NO_MEM;
    *tracked = (struct tracked){.tally = {.pending = 1, .on_zero = end_tracking}};
    transfer->tally = &tracked->tally;
    int status = own_transfer(own, peer, transfer);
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

static int perform(struct own_window *own, const struct operation *operation)
{
    bool is_get = operation->kind == GET;
    if (!own->fenced && !own->locked_all && !own->access[operation->rank])
        return MPI_ERR_RMA_SYNC;
    if (operation->target.count == 0 || (is_get && operation->result.count == 0))
        return operation_done(operation, MPI_SUCCESS);
    if (overflows(operation))
        return MPI_ERR_TRUNCATE;
    struct peer *peer = own_peer(own, operation->rank);
    int status = peer ? own_lock_for_access(own, peer) : MPI_ERR_OTHER;
    if (status == MPI_SUCCESS)
        status = own_refresh_cache(own, peer);
    if (status != MPI_SUCCESS)
        return status;

    struct buffer target = operation->target;
    target.address = (intptr_t)(peer->card.base + (uint64_t)target.address * peer->card.unit);
    if (operation->kind != PUT && !is_get)
        return operation_done(operation, own_accumulate(own, peer, operation, &target));
    struct transfer transfer = {operation->kind, is_get ? operation->result : operation->origin,
                                target, buffer_bytes(is_get ? &target : &operation->origin), NULL};
    return operation->request ? transfer_with_request(own, peer, &transfer, operation->request)
                              : own_transfer(own, peer, &transfer);
}

int own_perform(struct window *window, const struct operation *operation)
{
    struct own_window *own = own_of(window->win);
    mutex_enter(&own->mutex);
    int status = perform(own, operation);
    mutex_leave(&own->mutex);
    if (operation->request)
        own_keep_moving(own);
    return status;
}
