/* Accumulates and atomics. Every one holds the target's accumulate lock until it is complete there,
 * so those that UCP does in one step are atomic against those that we fetch, compute and put.
 *
 * We compute a piece at a time, in a stage of our own memory. */
#include "common/host/osc_ops.h"
#include "common/host/osc_packing.h"
#include "osc_ucxfix/lib/own_window/own.h"

#include <sys/param.h>

enum {
    LARGEST_AREA = 256 * 1024
};

/* The parts of the stage. The first three hold packed data. */
enum area {
    OPERAND,
    FETCHED,
    COMPARE,
    PADDED_OPERAND = COMPARE, /* pairs are not compared */
    PADDED_FETCHED,
    AREAS
};

/* The walks over the operation's buffers. */
enum side {
    ORIGIN,
    RESULT,
    COMPARED,
    READING,
    WRITING,
    SIDES
};

struct job {
    struct peer *peer;
    const struct operation *operation;
    ompi_datatype_t *element;
    struct walk *walks;
    size_t area_size;
    struct packer packers[SIDES]; /* the faster way through many blocks, where it is safe */
    /* The stage is the target of puts and gets with the program's buffers. Where those may be on a
     * GPU it has a link, so that UCP makes the copies. */
    struct peer stage;
};

static int take_lock(const struct own_window *own, int rank)
{
    for (;;) {
        uint64_t value = 1;
        int status = own_control_atomic(own, rank, offsetof(struct control, accumulate_lock),
                                        FABRIC_COMPARE_AND_SWAP, 0, &value);
        __atomic_thread_fence(__ATOMIC_ACQUIRE);
        if (status != MPI_SUCCESS || value == 0)
            return status;
        opal_progress();
    }
}

static int release_lock(const struct own_window *own, int rank)
{
    __atomic_thread_fence(__ATOMIC_RELEASE);
    return own_control_atomic(own, rank, offsetof(struct control, accumulate_lock), FABRIC_ADD,
                              (uint64_t)-1, NULL);
}

/* What has started must end even after an error, because its buffers are about to be reused. */
static int completed(struct peer *peer, int status)
{
    int flushed = own_flush_peer(peer);
    return status == MPI_SUCCESS ? flushed : status;
}

static char *area_of(const struct job *job, enum area area)
{
    return (char *)job->stage.latest.range.base + area * job->area_size;
}

static struct buffer packed(const struct job *job, enum area area, size_t bytes)
{
    return (struct buffer){(intptr_t)area_of(job, area), (int)bytes, MPI_PACKED};
}

/* Fills an area with the next bytes of a buffer, or the reverse. */
static int exchange(struct job *job, enum area area, enum side side, size_t bytes)
{
    if (bytes == 0)
        return MPI_SUCCESS;
    if (job->packers[side].convertor)
        return packer_move(&job->packers[side], area_of(job, area), bytes);
    struct walk staged, *other = &job->walks[side];
    const struct buffer buffer = packed(job, area, bytes);
    walk_open(&staged, &buffer);
    if (side == READING || side == WRITING)
        return completed(job->peer, own_move_blocks(job->peer, side == WRITING ? PUT : GET, &staged,
                                                    other, bytes, NULL));
    return completed(&job->stage, own_move_blocks(&job->stage, side == RESULT ? GET : PUT, other,
                                                  &staged, bytes, NULL));
}

/* Every predefined operation commutes, so the old values can stay as they are. */
static int compute(const struct job *job, size_t bytes)
{
    ompi_op_t *op = job->operation->op;
    int count = (int)(bytes / job->element->super.size);
    if (!type_has_padding(job->element)) {
        op_apply(op, area_of(job, FETCHED), area_of(job, OPERAND), count, job->element);
        return MPI_SUCCESS;
    }
    const struct buffer operand = packed(job, OPERAND, bytes),
                        fetched = packed(job, FETCHED, bytes),
                        in = {(intptr_t)area_of(job, PADDED_FETCHED), count, job->element},
                        in_out = {(intptr_t)area_of(job, PADDED_OPERAND), count, job->element};
    int status = copy_buffer(&in, &fetched);
    if (status != MPI_SUCCESS || (status = copy_buffer(&in_out, &operand)) != MPI_SUCCESS)
        return status;
    op_apply(op, (void *)in.address, (void *)in_out.address, count, job->element);
    return copy_buffer(&operand, &in_out);
}

static int fetch_compute_put(struct job *job, size_t bytes, size_t sent)
{
    const struct operation *operation = job->operation;
    int status = exchange(job, FETCHED, READING, bytes);
    if (status != MPI_SUCCESS || sent == 0 ||
        (operation->compare && memcmp(area_of(job, FETCHED), area_of(job, COMPARE), bytes) != 0))
        return status;
    if (!operation->compare && operation->op != MPI_REPLACE)
        status = compute(job, sent);
    return status == MPI_SUCCESS ? exchange(job, OPERAND, WRITING, sent) : status;
}

/* For an operation on one element. */
static bool is_one_step(const struct job *job, struct remote *at)
{
    const struct operation *operation = job->operation;
    struct peer *peer = job->peer;
    size_t size = job->element->super.size;
    uint64_t address = walk_place(&job->walks[READING]);
    if (!peer->link || (size != 4 && size != 8) || address % size != 0 ||
        job->walks[READING].blocks.size < size || own_locate(peer, address) != MPI_SUCCESS ||
        !range_holds(&peer->latest.range, address + size - 1))
        return false;
    *at = (struct remote){peer->link, peer->latest.key, address};
    return (operation->compare || operation->op == MPI_REPLACE ||
            (operation->op == MPI_SUM && type_is_integer(job->element))) &&
           fabric_prefers_atomic(at);
}

static int take_one_step(const struct job *job, const struct remote *at)
{
    size_t size = job->element->super.size;
    char *operand = area_of(job, OPERAND), *fetched = area_of(job, FETCHED);
    if (!job->operation->compare)
        return fabric_atomic(at, job->operation->op == MPI_SUM ? FABRIC_ADD : FABRIC_SWAP, size,
                             operand, fetched);
    memcpy(fetched, operand, size);
    return fabric_atomic(at, FABRIC_COMPARE_AND_SWAP, size, area_of(job, COMPARE), fetched);
}

/* A fetch may take more than is sent. */
static int update_pieces(struct job *job, size_t left, size_t unsent)
{
    const struct operation *operation = job->operation;
    size_t size = job->element->super.size;
    size_t most = job->area_size / (size_t)type_extent(job->element) * size;
    struct remote at;
    bool one_step = left == size && unsent == size && is_one_step(job, &at);
    int status = operation->compare ? exchange(job, COMPARE, COMPARED, size) : MPI_SUCCESS;
    while (left > 0 && status == MPI_SUCCESS) {
        size_t bytes = MIN(left, most), sent = MIN(unsent, bytes);
        status = exchange(job, OPERAND, ORIGIN, sent);
        if (status == MPI_SUCCESS)
            status = one_step ? take_one_step(job, &at) : fetch_compute_put(job, bytes, sent);
        if (status == MPI_SUCCESS && fetches(operation))
            status = exchange(job, FETCHED, RESULT, bytes);
        left -= bytes;
        unsent -= sent;
    }
    return status;
}

static int update_walking(struct job *job, const struct buffer *target, size_t bytes)
{
    const struct operation *operation = job->operation;
    const struct buffer compared = {(intptr_t)operation->compare, operation->compare != NULL,
                                    job->element};
    const struct buffer *buffers[SIDES] = {&operation->origin, &operation->result, &compared,
                                           target, target};
    int opened = 0, status = MPI_SUCCESS;
    for (; opened < SIDES && status == MPI_SUCCESS; opened++)
        status = walk_open(&job->walks[opened], buffers[opened]);
    for (int side = ORIGIN; side <= RESULT && status == MPI_SUCCESS && !job->stage.link; side++)
        if (job->walks[side].blocks.size < buffer_bytes(buffers[side]))
            status = packer_open(&job->packers[side], buffers[side], side == RESULT);
    if (status == MPI_SUCCESS)
        status = update_pieces(job, bytes, buffer_bytes(&operation->origin));
    for (int side = 0; side < opened; side++) {
        blocks_close(&job->walks[side].blocks);
        packer_close(&job->packers[side]);
    }
    return status;
}

static int update_staged(const struct own_window *own, struct peer *peer,
                         const struct operation *operation, const struct buffer *target,
                         size_t bytes)
{
    struct walk walks[SIDES];
    ompi_datatype_t *element = type_element(target->type);
    size_t padded = bytes / element->super.size * (size_t)type_extent(element);
    size_t area_size = MIN(roundup(padded, CACHE_LINE), LARGEST_AREA), size = AREAS * area_size;
    void *block = own_allocate(own, size);
    if (!block)
        return MPI_ERR_NO_MEM;
    struct remote stage = {.address = (uintptr_t)block};
    if (own->fabric && own->fabric->has_devices)
        stage.link = own->links[own->rank];
    int status = stage.link ? fabric_locate(&stage) : MPI_SUCCESS;
    struct job job = {
        peer,      operation,
        element,   walks,
        area_size, .stage = {.link = stage.link, .latest = {{stage.address, size}, stage.key}}};
    if (status == MPI_SUCCESS)
        status = update_walking(&job, target, bytes);
    own_deallocate(own, block, size);
    return status;
}

/* With the lock held. A plain replacement or a plain fetch needs no stage. */
static int update(const struct own_window *own, struct peer *peer,
                  const struct operation *operation, const struct buffer *target, size_t bytes)
{
    bool only_puts = operation->op == MPI_REPLACE && !fetches(operation);
    if (only_puts || operation->op == MPI_NO_OP) {
        const struct transfer transfer = {only_puts ? PUT : GET,
                                          only_puts ? operation->origin : operation->result,
                                          *target, bytes, NULL};
        return completed(peer, own_transfer(peer, &transfer));
    }
    int status = own_check_attached(peer, target, bytes);
    return status == MPI_SUCCESS ? update_staged(own, peer, operation, target, bytes) : status;
}

int own_accumulate(struct own_window *own, struct peer *peer, const struct operation *operation,
                   const struct buffer *target)
{
    size_t bytes = buffer_bytes(fetches(operation) ? target : &operation->origin);
    if (bytes == 0)
        return MPI_SUCCESS;
    if (own->access[operation->rank] & ACCESS_EXCLUSIVE)
        return update(own, peer, operation, target, bytes);
    int status = take_lock(own, operation->rank);
    if (status != MPI_SUCCESS)
        return status;
    status = update(own, peer, operation, target, bytes);
    int released = release_lock(own, operation->rank);
    return status == MPI_SUCCESS ? released : status;
}
