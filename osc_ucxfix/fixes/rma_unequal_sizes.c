/* SPDX-License-Identifier: BSD-3-Clause */
/* As in a message, the side that receives may be larger than the data. ompi_osc_ucx_get,
 * ompi_osc_rdma_master and their like take the length from the wrong side, or walk past the end of
 * the shorter one. Without any data, stock may still update one element of a derived type.
 *
 * We cut the larger side down to the data.
 *
 * Upstream: no report found. */
#include "osc_ucxfix/lib/descriptor.h"
#include "osc_ucxfix/lib/passing.h"

static size_t bytes_sent(const struct operation *operation)
{
    return buffer_bytes(sends(operation) ? &operation->origin : &operation->target);
}

static const struct buffer *local_side(const struct operation *transfer)
{
    return transfer->kind == GET ? &transfer->result : &transfer->origin;
}

static enum hotfix_finding detect_in_transfer(const struct window *window,
                                              const struct operation *transfer)
{
    bool is_get = transfer->kind == GET;
    bool local_is_plain = buffer_is_contiguous(local_side(transfer));
    bool target_is_plain = buffer_is_contiguous(&transfer->target);
    if (window->component == STOCK_UCX) {
        bool follows_target = local_is_plain && !target_is_plain;
        return is_get == follows_target ? HOTFIX_SOUND : HOTFIX_HIT;
    }
    /* ompi_datatype_sndrcv takes the smaller count of one type. */
    if (window->in_shared_memory || transfer->rank == window->rank)
        return is_in_memory(window, transfer->rank) &&
                       local_side(transfer)->type == transfer->target.type
                   ? HOTFIX_SOUND
                   : HOTFIX_EXPOSED;
    if (window->component == STOCK_PT2PT)
        return HOTFIX_SOUND;
    if (!is_get || !is_over_network(window, transfer->rank))
        return HOTFIX_EXPOSED;
    return local_is_plain && target_is_plain ? HOTFIX_HIT : HOTFIX_SOUND;
}

static bool has_only_predefined_types(const struct operation *operation)
{
    return ompi_datatype_is_predefined(operation->origin.type) &&
           ompi_datatype_is_predefined(operation->target.type) &&
           ompi_datatype_is_predefined(operation->result.type);
}

static enum hotfix_finding detect(const struct window *window, const struct operation *operation)
{
    size_t sent = bytes_sent(operation), target = buffer_bytes(&operation->target);
    size_t room = fetches(operation) ? buffer_bytes(&operation->result) : target;
    /* An overflow is the program's error, and stock deals with it as before. */
    if (sent > target || target > room)
        return HOTFIX_SOUND;
    if (sent == 0)
        return room == 0 && has_only_predefined_types(operation) ? HOTFIX_SOUND : HOTFIX_EXPOSED;
    if (is_transfer(operation))
        return detect_in_transfer(window, operation);
    /* osc/ucx computes on as many elements as the target has, whatever follows the origin. */
    bool reads_on = window->component == STOCK_UCX && sent < target && computes(operation->op) &&
                    buffer_is_contiguous(&operation->origin);
    return reads_on ? HOTFIX_HIT : HOTFIX_EXPOSED;
}

/* False unless a smaller count is all that it takes. */
static bool shorten(struct buffer *buffer, size_t bytes, ompi_datatype_t *element)
{
    if (bytes == 0)
        *buffer = (struct buffer){buffer->address, 0, element};
    if (buffer->count == 0)
        return true;
    size_t size = buffer->type->super.size;
    buffer->count = (hotfix_count_t)(bytes / size);
    return bytes % size == 0;
}

static int pass_start(struct window *window, const struct operation *whole, size_t bytes)
{
    ompi_datatype_t *element = is_transfer(whole) ? MPI_BYTE : type_element(whole->target.type);
    struct operation start = *whole;
    if (shorten(&start.origin, bytes, element) && shorten(&start.target, bytes, element) &&
        shorten(&start.result, bytes, element))
        return pass_on(window, &start);
    return pass_in_slices(window, whole, element, 0, pass_on);
}

static int pass_and_wait(struct window *window, const struct operation *operation)
{
    return pass_piece(window, *operation, pass_on);
}

/* All of the target is fetched, and its start is updated. */
static int fetch_more_than_sent(struct window *window, const struct operation *operation,
                                size_t sent)
{
    ompi_datatype_t *element = type_element(operation->target.type);
    struct operation rest = *operation;
    rest.op = MPI_NO_OP;
    rest.origin.count = 0;
    int status = pass_in_slices(window, &rest, element, sent / element->super.size, pass_and_wait);
    return status == MPI_SUCCESS ? pass_start(window, operation, sent) : status;
}

static int repair(struct window *window, const struct operation *operation)
{
    size_t sent = bytes_sent(operation);
    if (sent < buffer_bytes(&operation->target) && fetches(operation))
        return fetch_more_than_sent(window, operation, sent);
    return pass_start(window, operation, sent);
}

static const struct osc_rule larger_receiver = {
    .phase = PHASE_SIZES,
    .calls = TRANSFER_CALLS | ARRAY_CALLS,
    .ops = EVERY_OP,
    .traits = UNEQUAL,
    .detect = detect,
    .repair = repair,
};

const struct osc_fix rma_unequal_sizes_fix = {
    .base = {.id = FIX_rma_unequal_sizes},
    .components = ON_ANY_KNOWN,
    .rules = RULES(&larger_receiver),
};
