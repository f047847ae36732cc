/* SPDX-License-Identifier: BSD-3-Clause */
/* Puts and gets, cut at the ends of blocks and of regions. */
#include "common/host/osc_ops.h"
#include "osc_ucxfix/lib/own_window/own.h"

#include <sys/param.h>

static size_t room_in_latest(const struct peer *peer, uint64_t address)
{
    return peer->latest.range.base + peer->latest.range.size - address;
}

/* The mailbox takes one piece at a time, so UCP is faster for a transfer of several. */
static int move(struct peer *peer, const struct transfer *transfer, void *local, uint64_t remote,
                size_t size)
{
    HOTFIX_ASSERT(range_holds(&peer->latest.range, remote) && size <= room_in_latest(peer, remote));
    if (!peer->link)
        return transfer->is_put ? copy_bytes((void *)remote, local, size)
                                : copy_bytes(local, (void *)remote, size);
    const struct remote at = {peer->link, peer->latest.key, remote};
    if (size == transfer->bytes && link_try_mailbox(&at, transfer->is_put, local, size))
        return MPI_SUCCESS;
    int status = link_start(&at, transfer->is_put, local, size, transfer->tally);
    __atomic_store_n(&peer->transfers, peer->transfers + 1, __ATOMIC_RELEASE);
    return status;
}

int own_check_attached(struct peer *peer, const struct buffer *remote, size_t bytes)
{
    ptrdiff_t gap, span = opal_datatype_span(&remote->type->super, remote->count, &gap);
    uint64_t first = (uint64_t)(remote->address + gap);
    if (range_holds(&peer->latest.range, first) && (size_t)span <= room_in_latest(peer, first))
        return MPI_SUCCESS;
    struct blocks blocks;
    int status = blocks_open(&blocks, remote);
    while (bytes > 0 && status == MPI_SUCCESS) {
        uint64_t address = (uint64_t)(remote->address + blocks.offset);
        status = own_locate(peer, address);
        size_t size = MIN(MIN(bytes, blocks.size), room_in_latest(peer, address));
        blocks_skip(&blocks, size);
        bytes -= size;
    }
    blocks_close(&blocks);
    return status;
}

int own_move_blocks(struct peer *peer, const struct transfer *transfer, struct blocks *local,
                    struct blocks *remote)
{
    int status = MPI_SUCCESS;
    for (size_t left = transfer->bytes; left > 0 && status == MPI_SUCCESS;) {
        uint64_t address = (uint64_t)(transfer->remote.address + remote->offset);
        status = own_locate(peer, address);
        if (status != MPI_SUCCESS)
            break;
        size_t size = MIN(MIN(left, room_in_latest(peer, address)), MIN(local->size, remote->size));
        status =
            move(peer, transfer, (void *)(transfer->local.address + local->offset), address, size);
        blocks_skip(local, size);
        blocks_skip(remote, size);
        left -= size;
    }
    return status;
}

static __attribute__((noinline)) int transfer_blocks(struct peer *peer,
                                                     const struct transfer *transfer)
{
    struct blocks local, remote;
    int status =
        first_error(blocks_open(&local, &transfer->local), blocks_open(&remote, &transfer->remote));
    if (status == MPI_SUCCESS)
        status = own_move_blocks(peer, transfer, &local, &remote);
    blocks_close(&local);
    blocks_close(&remote);
    return status;
}

int own_transfer(struct peer *peer, const struct transfer *transfer)
{
    const struct buffer *local = &transfer->local, *remote = &transfer->remote;
    if (transfer->bytes == 0)
        return MPI_SUCCESS;
    if (buffer_is_contiguous(local) && buffer_is_contiguous(remote)) {
        uint64_t address = (uint64_t)(remote->address + remote->type->super.true_lb);
        int status = own_locate(peer, address);
        if (status != MPI_SUCCESS)
            return status;
        if (transfer->bytes <= room_in_latest(peer, address))
            return move(peer, transfer, (void *)(local->address + local->type->super.true_lb),
                        address, transfer->bytes);
    }
    int status = own_check_attached(peer, remote, transfer->bytes);
    return status == MPI_SUCCESS ? transfer_blocks(peer, transfer) : status;
}

bool own_try_checked_put(struct peer *peer, const struct buffer *local, const struct buffer *remote)
{
    if (!peer->link || !link_takes_checked_puts(peer->link) || !buffer_is_contiguous(local) ||
        !buffer_is_contiguous(remote))
        return false;
    const struct checked_put put = {(uint64_t)(remote->address + remote->type->super.true_lb),
                                    peer->summary_address + offsetof(struct summary, detaches),
                                    peer->detaches};
    const struct cached_region *region = key_cache_find(&peer->cache, put.address);
    size_t bytes = buffer_bytes(local);
    return region && range_holds(&region->range, put.address + bytes - 1) &&
           link_try_checked_put(peer->link, &put,
                                (void *)(local->address + local->type->super.true_lb), bytes);
}
