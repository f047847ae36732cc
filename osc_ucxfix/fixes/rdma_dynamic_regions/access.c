/* SPDX-License-Identifier: BSD-3-Clause */
/* On a dynamic window osc/rdma wants one region to hold everything from the displacement to the end
 * of the data. So it refuses a target type with absolute addresses, or one that reaches into
 * several regions. It also reads the target's table while an attach or a detach is changing it.
 *
 * A refusal moves no data, so we try again: from the lowest byte, then piece by piece, and a piece
 * for as long as the table might be in flux. */
#include "osc_ucxfix/fixes/rdma_dynamic_regions/access.h"

#include "common/host/patch.h"
#include "common/lib/clock.h"
#include "osc_ucxfix/lib/parameters.h"
#include "osc_ucxfix/lib/passing.h"
#include "osc_ucxfix/lib/pieces.h"

#include <limits.h>
#include <sys/param.h>
#include <unistd.h>

static ptrdiff_t lowest_offset(const struct buffer *buffer)
{
    return buffer->type->super.true_lb +
           MIN(((ptrdiff_t)buffer->count - 1) * type_extent(buffer->type), 0);
}

/* When stock refuses an accumulate, it leaks the request that it has made. */
static int try_stock(struct window *window, const struct operation *operation)
{
    ompi_request_t **request = operation->request;
    if (request)
        *request = MPI_REQUEST_NULL;
    int status = pass_on(window, operation);
    if (status == OMPI_ERR_RMA_RANGE && request && *request != MPI_REQUEST_NULL) {
        HOTFIX_WRITE((*request)->req_complete, REQUEST_COMPLETED);
        ompi_request_free(request);
    }
    return status;
}

static int pass_patiently(struct window *window, const struct operation *piece)
{
    bool can_change = piece->rank != window->rank || opal_using_threads();
    uint64_t deadline = nanoseconds_now() + (can_change ? parameters.table_wait : 0) * MILLISECOND;
    for (bool last = false; !last; opal_progress()) {
        /* The clock is read first, so that being descheduled does not use up the last try. */
        last = nanoseconds_now() >= deadline;
        int status = try_stock(window, piece);
        if (status != OMPI_ERR_RMA_RANGE)
            return status;
    }
    return OMPI_ERR_RMA_RANGE;
}

static int pass_from_lowest(struct window *window, struct operation operation, ptrdiff_t lowest)
{
    struct retyping retyping = {0};
    struct buffer *target = &operation.target;
    ompi_datatype_t *element = operation.op ? type_element(target->type) : MPI_BYTE;
    if (buffer_is_contiguous(target) && type_extent(target->type) >= 0 &&
        !type_has_padding(element) && buffer_bytes(target) <= INT_MAX) {
        *target = as_array(target, element);
    } else {
        *target = retype_shifted(&retyping, target, -lowest);
        target->address += lowest;
    }
    return pass_retyped(window, &operation, &retyping, try_stock);
}

static int pass_next_piece(struct window *window, struct pieces *pieces)
{
    /* A longer fetch could end in a part that is misplaced. */
    size_t most = has_misplacing_rdma(window) && pieces->whole->kind == GET_ACCUMULATE
                      ? MAX(window->fragment / pieces->element->super.size, 1)
                      : SIZE_MAX;
    struct operation piece = pieces_front(pieces, most);
    intptr_t address = piece.target.address + pieces->target.offset;
    piece.target.address = address;
    int status = pass_piece(window, piece, try_stock);
    if (status == OMPI_ERR_RMA_RANGE) {
        /* Stock's regions are whole pages, and two may touch. */
        size_t page = (size_t)getpagesize(), room = page - (size_t)address % page;
        piece = pieces_front(pieces, MIN(MAX(room / pieces->element->super.size, 1), most));
        piece.target.address = address;
        status = pass_piece(window, piece, pass_patiently);
    }
    pieces_skip(pieces, (size_t)piece.target.count);
    return status;
}

static int pass_in_pieces(struct window *window, const struct operation *operation)
{
    struct pieces pieces;
    int status = pieces_open(&pieces, operation,
                             operation->op ? type_element(operation->target.type) : MPI_BYTE);
    while (pieces.left > 0 && status == MPI_SUCCESS)
        status = pass_next_piece(window, &pieces);
    pieces_close(&pieces);
    return operation_done(operation, status);
}

static int try_otherwise(struct window *window, const struct operation *operation)
{
    ptrdiff_t lowest = lowest_offset(&operation->target);
    if (operation->kind == COMPARE_AND_SWAP)
        return pass_patiently(window, operation);
    int status = lowest != 0 && is_brief(&operation->target)
                     ? pass_from_lowest(window, *operation, lowest)
                     : OMPI_ERR_RMA_RANGE;
    return status == OMPI_ERR_RMA_RANGE ? pass_in_pieces(window, operation) : status;
}

/* Only a try that succeeds shows that the access was valid, unless it was looked up at address 0.
 */
static __attribute__((noinline)) int after_refusal(struct window *window,
                                                   const struct operation *operation)
{
    const struct buffer *target = &operation->target;
    bool repairs = window_repairs(window, FIX_rdma_dynamic_regions);
    int status = repairs ? try_otherwise(window, operation) : OMPI_ERR_RMA_RANGE;
    if (repairs && status != MPI_SUCCESS)
        return status;
    bool is_valid = repairs || (target->address == 0 && lowest_offset(target) > 0);
    note_operation(window, FIX_rdma_dynamic_regions, is_valid ? HOTFIX_HIT : HOTFIX_EXPOSED,
                   operation);
    note_repair(window, FIX_rdma_dynamic_regions);
    return status;
}

/* Of data below the displacement stock checks nothing, so it may use another region's key. */
static int watch(struct window *window, const struct operation *operation)
{
    const struct buffer *target = &operation->target;
    if (is_derived(target) && target->count > 0 &&
        (target->type->super.true_lb < 0 || type_extent(target->type) < 0)) {
        note_operation(window, FIX_rdma_dynamic_regions, HOTFIX_EXPOSED, operation);
        if (note_repair(window, FIX_rdma_dynamic_regions))
            return try_otherwise(window, operation);
    }
    int status = operation->request && window_repairs(window, FIX_rdma_dynamic_regions)
                     ? try_stock(window, operation)
                     : pass_on(window, operation);
    return status == OMPI_ERR_RMA_RANGE && target->count > 0 ? after_refusal(window, operation)
                                                             : status;
}

const struct osc_rule refused_access = {
    .phase = PHASE_REGIONS,
    .calls = EVERY_CALL,
    .ops = EVERY_OP,
    .traits = ALWAYS,
    .watch = watch,
};
