/* Accumulates and atomics. Every one holds the target's accumulate lock until it is complete there,
 * so those that UCP does in one step are atomic against those that we fetch, compute and put. */
#include "common/host/osc_ops.h"
#include "osc_ucxfix/own/own.h"

#include <limits.h>
#include <stdlib.h>

enum {
    SMALL_STAGE = 256
};

struct job {
    struct own_window *own;
    struct peer *peer;
    const struct operation *operation;
    const struct buffer *target;
    struct buffer operand, fetched; /* arrays of elements in our memory */
    char *compare;
};

static int take_lock(struct own_window *own, struct peer *peer)
{
    for (;;) {
        uint64_t value = 1;
        int status = own_control_atomic(own, peer, offsetof(struct control, accumulate_lock),
                                        FABRIC_COMPARE_AND_SWAP, 0, &value);
        if (status != MPI_SUCCESS || value == 0)
            return status;
        opal_progress();
    }
}

static int release_lock(struct own_window *own, struct peer *peer)
{
    __atomic_thread_fence(__ATOMIC_RELEASE);
    return own_control_atomic(own, peer, offsetof(struct control, accumulate_lock), FABRIC_ADD,
                              (uint64_t)-1, NULL);
}

static int move_now(const struct job *job, enum operation_kind direction, struct buffer local)
{
    const struct transfer transfer = {direction, local, *job->target, buffer_bytes(&local), NULL};
    int status = own_transfer(job->own, job->peer, &transfer);
    int flushed = own_flush_peer(job->peer);
    return status == MPI_SUCCESS ? flushed : status;
}

static int fetch_compute_put(const struct job *job)
{
    ompi_op_t *op = job->operation->op;
    void *fetched = (void *)job->fetched.address, *operand = (void *)job->operand.address;
    int status = move_now(job, GET, job->fetched);
    if (status != MPI_SUCCESS || job->operand.count == 0)
        return status;
    if (job->compare && memcmp(fetched, job->compare, buffer_bytes(&job->fetched)) != 0)
        return MPI_SUCCESS;
    /* Every predefined operation commutes, so the old values can stay as they are. */
    if (!job->compare && op != MPI_REPLACE)
        op_apply(op, fetched, operand, job->operand.count, job->operand.type);
    return move_now(job, PUT, job->operand);
}

static bool is_one_step(const struct job *job, uint64_t address)
{
    ompi_op_t *op = job->operation->op;
    size_t size = job->operand.type->super.size;
    if (job->operand.count != 1 || job->fetched.count != 1 || job->peer->rank == job->own->rank ||
        (size != 4 && size != 8) || address % size != 0 || !buffer_is_contiguous(job->target))
        return false;
    if (!job->compare && op != MPI_REPLACE &&
        (op != MPI_SUM || !type_is_integer(job->operand.type)))
        return false;
    return own_locate(job->own, job->peer, address) == MPI_SUCCESS &&
           range_holds(&job->peer->latest.range, address + size - 1);
}

static int update(const struct job *job)
{
    uint64_t address = (uint64_t)(job->target->address + job->target->type->super.true_lb);
    if (!is_one_step(job, address))
        return fetch_compute_put(job);
    const struct remote at = {job->peer->control.link, job->peer->latest.key, address};
    void *fetched = (void *)job->fetched.address, *operand = (void *)job->operand.address;
    size_t size = job->operand.type->super.size;
    enum fabric_atomic action = job->operation->op == MPI_SUM ? FABRIC_ADD : FABRIC_SWAP;
    if (job->compare) {
        memcpy(fetched, operand, size);
        operand = job->compare;
        action = FABRIC_COMPARE_AND_SWAP;
    }
    if (!job->peer->latest.is_mapped && fabric_delegate_update(&at, action, size, operand, fetched))
        return MPI_SUCCESS;
    return fabric_atomic(&at, action, size, operand, fetched);
}

static int update_locked(const struct job *job)
{
    if (job->own->access[job->peer->rank] & ACCESS_EXCLUSIVE)
        return update(job);
    int status = take_lock(job->own, job->peer);
    if (status != MPI_SUCCESS)
        return status;
    status = update(job);
    int released = release_lock(job->own, job->peer);
    return status == MPI_SUCCESS ? released : status;
}

static int run(const struct job *job)
{
    const struct operation *operation = job->operation;
    int status = copy_buffer(&job->operand, &operation->origin);
    if (status == MPI_SUCCESS && job->compare)
        status = copy_bytes(job->compare, operation->compare, buffer_bytes(&job->operand));
    if (status == MPI_SUCCESS)
        status = update_locked(job);
    if (status == MPI_SUCCESS && operation->kind != ACCUMULATE)
        status = copy_buffer(&operation->result, &job->fetched);
    return status;
}

int own_accumulate(struct own_window *own, struct peer *peer, const struct operation *operation,
                   const struct buffer *target)
{
    if (buffer_bytes(target) == 0)
        return MPI_SUCCESS;
    ompi_datatype_t *element = type_element(target->type);
    size_t sent = buffer_bytes(&operation->origin) / element->super.size, fetched = sent;
    if (operation->kind != ACCUMULATE)
        fetched = buffer_bytes(target) / element->super.size;
    else if (operation->op == MPI_REPLACE)
        fetched = 0;
    if (sent > INT_MAX || fetched > INT_MAX)
        return MPI_ERR_COUNT;

    bool compares = operation->kind == COMPARE_AND_SWAP;
    size_t extent = (size_t)type_extent(element), size = (sent + fetched + compares) * extent;
    _Alignas(max_align_t) char small[SMALL_STAGE];
    char *stage = size <= sizeof small ? small : malloc(size);
    if (!stage)
        return MPI_ERR_NO_MEM;
    int status =
        run(&(struct job){.own = own,
                          .peer = peer,
                          .operation = operation,
                          .target = target,
                          .operand = {(intptr_t)stage, (int)sent, element},
                          .fetched = {(intptr_t)(stage + sent * extent), (int)fetched, element},
                          .compare = compares ? stage + size - extent : NULL});
    if (stage != small)
        free(stage);
    return status;
}
