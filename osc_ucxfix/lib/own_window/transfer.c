/* Puts and gets, cut at the ends of blocks and of regions. */
#include "common/host/osc_ops.h"
#include "osc_ucxfix/lib/own_window/own.h"

#include <sys/param.h>

static size_t room_in_latest(const struct peer *peer, uint64_t address)
{
    return peer->latest.range.base + peer->latest.range.size - address;
}

/* Within the region that was located last. */
static int move(struct peer *peer, enum operation_kind direction, uint64_t local, uint64_t remote,
                size_t size, struct tally *tally)
{
    if (!peer->link)
        return direction == PUT ? copy_bytes((void *)remote, (void *)local, size)
                                : copy_bytes((void *)local, (void *)remote, size);
    int status = fabric_start(&(struct remote){peer->link, peer->latest.key, remote},
                              direction == PUT, (void *)local, size, tally);
    __atomic_store_n(&peer->transfers, peer->transfers + 1, __ATOMIC_RELEASE);
    return status;
}

int own_check_attached(struct peer *peer, const struct buffer *remote, size_t bytes)
{
    struct walk walk;
    int status = walk_open(&walk, remote);
    while (bytes > 0 && status == MPI_SUCCESS) {
        uint64_t address = walk_place(&walk);
        status = own_locate(peer, address);
        size_t size = MIN(MIN(bytes, walk.blocks.size), room_in_latest(peer, address));
        blocks_skip(&walk.blocks, size);
        bytes -= size;
    }
    blocks_close(&walk.blocks);
    return status;
}

int own_move_blocks(struct peer *peer, enum operation_kind direction, struct walk *local,
                    struct walk *remote, size_t bytes, struct tally *tally)
{
    int status = MPI_SUCCESS;
    while (bytes > 0 && status == MPI_SUCCESS) {
        uint64_t address = walk_place(remote);
        status = own_locate(peer, address);
        if (status != MPI_SUCCESS)
            break;
        size_t size = MIN(MIN(bytes, room_in_latest(peer, address)),
                          MIN(local->blocks.size, remote->blocks.size));
        status = move(peer, direction, walk_place(local), address, size, tally);
        blocks_skip(&local->blocks, size);
        blocks_skip(&remote->blocks, size);
        bytes -= size;
    }
    return status;
}

static int transfer_blocks(struct peer *peer, const struct transfer *transfer)
{
    struct walk local, remote;
    int status = walk_open(&local, &transfer->local);
    int remote_status = walk_open(&remote, &transfer->remote);
    status = status == MPI_SUCCESS ? remote_status : status;
    if (status == MPI_SUCCESS)
        status = own_move_blocks(peer, transfer->direction, &local, &remote, transfer->bytes,
                                 transfer->tally);
    blocks_close(&local.blocks);
    blocks_close(&remote.blocks);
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
            return move(peer, transfer->direction,
                        (uint64_t)(local->address + local->type->super.true_lb), address,
                        transfer->bytes, transfer->tally);
    }
    int status = own_check_attached(peer, remote, transfer->bytes);
    return status == MPI_SUCCESS ? transfer_blocks(peer, transfer) : status;
}
