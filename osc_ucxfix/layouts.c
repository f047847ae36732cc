/* Stock's accumulates misread some datatypes:
 * - all components take pairs with padding, such as MPI_DOUBLE_INT, to lie without it;
 * - osc/ucx ignores where a contiguous origin type starts, and on 4.1 a derived target's count;
 * - 4.1's osc/ucx lets a replacement overtake the fetch before it;
 * - osc/rdma up to 4.1.4 scatters the wrong memory into the result after its network atomics;
 * - osc/pt2pt confuses the sides of a long MPI_Get_accumulate with a derived target, and
 *   compares at the target, where only another datatype can avoid the host's faults of sign.
 *
 * We hand over the same data in a form that stock reads correctly. MPI promises atomicity for each
 * element only, so pairs can go one by one. */
#include "common/host/osc_host.h"
#include "common/host/osc_ops.h"
#include "osc_ucxfix/fixes.h"
#include "osc_ucxfix/ordinary.h"
#include "osc_ucxfix/pieces.h"
#include "osc_ucxfix/retype.h"

static bool is_derived(const struct buffer *buffer)
{
    return buffer->count > 0 && !ompi_datatype_is_predefined(buffer->type);
}

static bool computes(const ompi_op_t *op)
{
    return op != MPI_NO_OP && op != MPI_REPLACE;
}

static bool misreads_pairs(const struct window *window, const struct operation *operation,
                           const ompi_datatype_t *pair)
{
    bool several = buffer_bytes(&operation->target) > pair->super.size;
    bool derived = is_derived(&operation->origin) || is_derived(&operation->target);
    bool in_shared_memory =
        window->on_one_node &&
        (operation->rank == window->rank || window->win->w_flavor == MPI_WIN_FLAVOR_ALLOCATE);
    if (window->component == STOCK_UCX)
        return (several || derived) && computes(operation->op);
    if (window->component == STOCK_RDMA && !in_shared_memory)
        return several || pair == MPI_SHORT_INT;
    if (window->component == STOCK_PT2PT)
        return computes(operation->op) || (fetches(operation) && operation->op == MPI_REPLACE);
    return computes(operation->op) && derived;
}

static bool is_too_long_for_pt2pt(const struct window *window, const struct operation *operation)
{
    const struct buffer *target = &operation->target;
    return window->component == STOCK_PT2PT && operation->kind == GET_ACCUMULATE &&
           is_derived(target) &&
           buffer_bytes(&operation->origin) + ompi_datatype_pack_description_length(target->type) >
               4 * (size_t)ONE_FRAGMENT;
}

/* MPI_SHORT_INT has its padding in the middle, so it travels as eight opaque bytes. */
static void carry_as_integer(struct operation *pair)
{
    const struct element_step step = {.element = MPI_SHORT_INT,
                                      .op = pair->op,
                                      .result =
                                          fetches(pair) ? (void *)pair->result.address : NULL};
    static const int64_t ignored;
    intptr_t origin = pair->origin.count ? pair->origin.address : (intptr_t)&ignored;
    pair->kind = ACCUMULATE;
    pair->op = op_for_step(&step);
    pair->origin = (struct buffer){origin, 1, MPI_INT64_T};
    pair->target.type = MPI_INT64_T;
    pair->result.count = 0;
}

static int pass_at_offset(struct window *window, struct operation piece, ptrdiff_t offset)
{
    if (piece.target.type == MPI_SHORT_INT && window->component != STOCK_UCX) {
        /* osc/pt2pt computes at the target, beyond our reach, and would abort there. */
        if (window->component != STOCK_PT2PT || piece.rank == window->rank)
            carry_as_integer(&piece);
        else if (computes(piece.op))
            return MPI_ERR_UNSUPPORTED_OPERATION;
    }
    struct retyping retyping = {0};
    if (window->by_region)
        piece.target.address += offset;
    else
        piece.target = retype_shifted(&retyping, &piece.target, offset);
    int status = retyping.status;
    if (status == MPI_SUCCESS)
        status = pass_piece(window, piece, repair_atomics);
    retype_release(&retyping);
    return status;
}

/* An element with padding is a piece by itself. */
static int piece_by_piece(struct window *window, const struct operation *operation,
                          ompi_datatype_t *element)
{
    struct pieces pieces;
    int status = pieces_open(&pieces, operation, element);
    while (pieces.left > 0 && status == MPI_SUCCESS) {
        struct operation piece = pieces_front(&pieces, ONE_FRAGMENT / element->super.size);
        status = pass_at_offset(window, piece, pieces.target.offset);
        pieces_skip(&pieces, piece.target.count);
    }
    pieces_close(&pieces);
    return operation_done(operation, status);
}

/* Whether the fetch goes wrong unless stock is kept off its shortcuts. */
static bool needs_plain_fetch(const struct window *window, const struct operation *operation,
                              const ompi_datatype_t *element)
{
    if (!HOST_IS_4_1 || operation->kind != GET_ACCUMULATE || operation->op == MPI_NO_OP)
        return false;
    if (window->component == STOCK_UCX)
        return operation->op == MPI_REPLACE;
    bool in_parts =
        is_derived(&operation->target) || buffer_bytes(&operation->target) > ONE_FRAGMENT;
    return window->component == STOCK_RDMA && hotfix->release.patch <= 4 &&
           !type_has_padding(element) &&
           (in_parts || is_derived(&operation->origin) || is_derived(&operation->result));
}

static int straighten_for_ucx(struct window *window, struct operation operation,
                              ompi_datatype_t *element)
{
    struct retyping retyping = {0};
    struct buffer *origin = &operation.origin;
    if (is_derived(origin) && origin->type->super.true_lb != 0 && buffer_is_contiguous(origin)) {
        hotfix_count(FIX_rma_accumulate_layouts);
        *origin = (struct buffer){origin->address + origin->type->super.true_lb,
                                  (int)(buffer_bytes(origin) / element->super.size), element};
    }
    if (HOST_IS_4_1 && is_derived(&operation.target) && operation.target.count > 1) {
        hotfix_count(FIX_rma_accumulate_layouts);
        operation.target = retype_shifted(&retyping, &operation.target, 0);
    }
    int status =
        retyping.status == MPI_SUCCESS ? repair_atomics(window, &operation) : retyping.status;
    retype_release(&retyping);
    return status;
}

static int repair_accumulate(struct window *window, struct operation operation)
{
    ompi_datatype_t *element = type_element(operation.target.type);
    if (needs_plain_fetch(window, &operation, element)) {
        hotfix_count(FIX_rma_accumulate_layouts);
        operation.op = op_disguised(operation.op);
    }
    if ((type_has_padding(element) && misreads_pairs(window, &operation, element)) ||
        is_too_long_for_pt2pt(window, &operation)) {
        hotfix_count(FIX_rma_accumulate_layouts);
        return piece_by_piece(window, &operation, element);
    }
    if (window->component == STOCK_PT2PT && (operation.op == MPI_MIN || operation.op == MPI_MAX) &&
        type_is_miscompared(element)) {
        hotfix_count(FIX_rma_accumulate_layouts);
        return piece_by_piece(window, &operation, type_comparable(element));
    }
    if (window->component == STOCK_UCX && computes(operation.op))
        return straighten_for_ucx(window, operation, element);
    return repair_atomics(window, &operation);
}

int repair_layouts(struct window *window, const struct operation *operation)
{
    if (!operation->op || operation->target.count == 0 ||
        !window_has(window, FIX_rma_accumulate_layouts))
        return repair_atomics(window, operation);
    return repair_accumulate(window, *operation);
}
