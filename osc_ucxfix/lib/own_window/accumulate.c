/* SPDX-License-Identifier: BSD-3-Clause */
/* Accumulates and atomics. Each takes the target's accumulate lock, fetches a piece into scratch
 * memory, computes there and puts it back. It keeps the lock until the last piece has arrived. */
#include "common/host/osc_ops.h"
#include "common/host/osc_packing.h"
#include "osc_ucxfix/lib/own_window/own.h"

#include <string.h>
#include <sys/param.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    LARGEST_PIECE = 256 * 1024
};

/* The scratch memory is three arrays of elements. A comparison needs only one element. */
enum array {
    OPERANDS,
    OLD_VALUES,
    COMPARED_VALUE
};

/* The passes over the operation's buffers. */
enum pass_name {
    FROM_ORIGIN,
    FROM_COMPARE,
    TO_RESULT,
    FROM_TARGET,
    TO_TARGET,
    PASSES
};

struct pass {
    struct blocks blocks;
    struct packer packer; /* the faster way through many blocks, where it is safe */
};

struct update {
    const struct operation *operation;
    ompi_datatype_t *element;
    size_t array_size;
    struct buffer buffers[PASSES];
    struct pass *passes;
    struct peer *target;
    /* The scratch memory is the target of puts and gets with the program's buffers. Where those may
     * be on a GPU it has a link, so that UCP makes the copies. */
    struct peer scratch;
};

/* What has started must end even after an error, because its buffers are about to be reused. */
static int completed(struct peer *peer, int status)
{
    return first_error(status, own_flush_peer(peer));
}

static char *array_of(const struct update *update, enum array array)
{
    return (char *)update->scratch.latest.range.base + array * update->array_size;
}

/* Moves the next `count` elements of a pass to or from an array. */
static int advance(struct update *update, enum pass_name name, enum array array, size_t count)
{
    struct pass *pass = &update->passes[name];
    const struct buffer piece = {(intptr_t)array_of(update, array), (int)count, update->element};
    size_t bytes = buffer_bytes(&piece);
    if (count == 0)
        return MPI_SUCCESS;
    if (pass->packer.convertor)
        return packer_move(&pass->packer, array_of(update, array), bytes);
    struct blocks blocks;
    int status = blocks_open(&blocks, &piece);
    if (status == MPI_SUCCESS && name >= FROM_TARGET) {
        const struct transfer remote = {name == TO_TARGET, piece, update->buffers[name], bytes,
                                        NULL};
        status = completed(update->target,
                           own_move_blocks(update->target, &remote, &blocks, &pass->blocks));
    } else if (status == MPI_SUCCESS) {
        const struct transfer local = {name != TO_RESULT, update->buffers[name], piece, bytes,
                                       NULL};
        status = completed(&update->scratch,
                           own_move_blocks(&update->scratch, &local, &pass->blocks, &blocks));
    }
    blocks_close(&blocks);
    return status;
}

/* A fetch may take more elements than are sent. The result is written last, since programs give one
 * buffer for it and for what is compared. */
static int update_piece(struct update *update, size_t count, size_t sent)
{
    const struct operation *operation = update->operation;
    char *old = array_of(update, OLD_VALUES);
    int status = advance(update, FROM_ORIGIN, OPERANDS, sent);
    if (status != MPI_SUCCESS ||
        (status = advance(update, FROM_COMPARE, COMPARED_VALUE, operation->compare != NULL)) !=
            MPI_SUCCESS ||
        (status = advance(update, FROM_TARGET, OLD_VALUES, count)) != MPI_SUCCESS)
        return status;
    /* Every predefined operation commutes, so the old values can stay as they are. */
    if (!operation->compare && computes(operation->op))
        op_apply(operation->op, old, array_of(update, OPERANDS), (int)sent, update->element);
    if (!operation->compare ||
        memcmp(old, array_of(update, COMPARED_VALUE), update->element->super.size) == 0)
        status = advance(update, TO_TARGET, OPERANDS, sent);
    return status == MPI_SUCCESS && fetches(operation)
               ? advance(update, TO_RESULT, OLD_VALUES, count)
               : status;
}

/* Asks the kernel for the buffer's first and last bytes. It refuses those of a GPU's memory. */
static bool processor_can_read(const struct buffer *buffer)
{
    char copy[2];
    ptrdiff_t gap, span = opal_datatype_span(&buffer->type->super, buffer->count, &gap);
    const struct iovec ends[] = {{(void *)(buffer->address + gap), 1},
                                 {(void *)(buffer->address + gap + span - 1), 1}};
    return process_vm_readv(getpid(), &(struct iovec){copy, 2}, 1, ends, 2, 0) == 2;
}

/* Open MPI's datatype engine knows only some GPUs. So beside one it packs only an origin that stock
 * would compute on with the processor, and only if the processor can read it. */
static bool may_pack(const struct update *update, enum pass_name name)
{
    const struct buffer *buffer = &update->buffers[name];
    if (name >= FROM_TARGET || update->passes[name].blocks.size == buffer_bytes(buffer) ||
        type_has_padding(update->element))
        return false;
    return !update->scratch.link ||
           (name == FROM_ORIGIN && computes(update->operation->op) && processor_can_read(buffer));
}

static int update_pieces(struct update *update, size_t left)
{
    struct pass passes[PASSES];
    update->passes = passes;
    int status = MPI_SUCCESS;
    for (int name = 0; name < PASSES; name++) {
        passes[name].packer.convertor = NULL;
        status = first_error(status, blocks_open(&passes[name].blocks, &update->buffers[name]));
        if (status == MPI_SUCCESS && may_pack(update, name))
            status = packer_open(&passes[name].packer, &update->buffers[name], name == TO_RESULT);
    }
    size_t most = update->array_size / (size_t)type_extent(update->element);
    size_t unsent = buffer_bytes(&update->operation->origin) / update->element->super.size;
    while (left > 0 && status == MPI_SUCCESS) {
        size_t count = MIN(left, most), sent = MIN(unsent, count);
        status = update_piece(update, count, sent);
        left -= count;
        unsent -= sent;
    }
    for (int name = 0; name < PASSES; name++) {
        blocks_close(&passes[name].blocks);
        packer_close(&passes[name].packer);
    }
    return status;
}

static int update_in_scratch(const struct own_window *own, struct peer *peer,
                             const struct operation *operation, const struct buffer *target,
                             size_t bytes)
{
    ompi_datatype_t *element = type_element(target->type);
    const struct buffer compare = {(intptr_t)operation->compare, !!operation->compare, element};
    size_t count = bytes / element->super.size;
    size_t array_size = MIN(roundup(count * type_extent(element), CACHE_LINE), LARGEST_PIECE);
    size_t size = (operation->compare ? 3 : 2) * array_size;
    void *block = own_allocate(own, size);
    if (!block)
        return MPI_ERR_NO_MEM;
    struct remote scratch = {.address = (uintptr_t)block};
    if (own->worker && own->worker->has_devices)
        scratch.link = own->members[own->rank].link;
    int status = scratch.link ? link_locate(&scratch) : MPI_SUCCESS;
    struct update update = {
        operation,
        element,
        array_size,
        {operation->origin, compare, operation->result, *target, *target},
        .target = peer,
        .scratch = {.link = scratch.link,
                    .latest = {{.base = scratch.address, .size = size}, scratch.key}}};
    if (status == MPI_SUCCESS)
        status = update_pieces(&update, count);
    own_deallocate(own, block, size);
    return status;
}

/* A plain replacement or a plain fetch needs no scratch memory. */
static int update_locked(const struct own_window *own, struct peer *peer,
                         const struct operation *operation, const struct buffer *target,
                         size_t bytes)
{
    bool only_puts = operation->op == MPI_REPLACE && !fetches(operation);
    if (only_puts || operation->op == MPI_NO_OP) {
        const struct transfer transfer = {
            only_puts, only_puts ? operation->origin : operation->result, *target, bytes, NULL};
        return completed(peer, own_transfer(peer, &transfer));
    }
    int status = own_check_attached(peer, target, bytes);
    return status == MPI_SUCCESS ? update_in_scratch(own, peer, operation, target, bytes) : status;
}

int own_accumulate(struct own_window *own, struct peer *peer, const struct operation *operation,
                   const struct buffer *target)
{
    const size_t lock = offsetof(struct control, accumulate_lock);
    size_t bytes = buffer_bytes(fetches(operation) ? target : &operation->origin);
    if (bytes == 0)
        return MPI_SUCCESS;
    if (own->members[operation->rank].access & ACCESS_EXCLUSIVE)
        return update_locked(own, peer, operation, target, bytes);
    int status = own_acquire(own, operation->rank, lock, ACCESS_EXCLUSIVE);
    if (status != MPI_SUCCESS)
        return status;
    status = update_locked(own, peer, operation, target, bytes);
    return first_error(status, own_release(own, operation->rank, lock, ACCESS_EXCLUSIVE));
}
