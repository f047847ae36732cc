/* SPDX-License-Identifier: BSD-3-Clause */
/* Passes an accumulate on as plain arrays of elements, one call for each. An element with padding
 * goes by itself: MPI promises atomicity for each element only. This is slow, and only for calls
 * that stock gets wrong. */
#include "osc_ucxfix/lib/passing.h"
#include "osc_ucxfix/lib/pieces.h"
#include "osc_ucxfix/lib/stock.h"
#include "osc_ucxfix/lib/substitute_ops.h"

enum {
    MOST_QUEUED = 1024
};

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

static int pass_with_own_request(struct window *window, const struct operation *piece)
{
    return pass_piece(window, *piece, pass_on);
}

/* osc/pt2pt computes at the target, which can do so for this pair only with pt2pt_short_int. */
static int send_as_bytes(struct window *window, struct operation pair, ptrdiff_t offset)
{
    if (computes(pair.op) && !window_repairs(window, FIX_pt2pt_short_int))
        return MPI_ERR_UNSUPPORTED_OPERATION;
    hotfix_count_t lengths[] = {sizeof(short), sizeof(int)};
    MPI_Aint offsets[] = {offset, offset + type_extent(MPI_SHORT_INT) - (ptrdiff_t)sizeof(int)};
    struct retyping retyping = {0};
    pair.target =
        retype_runs(&retyping, pair.target.address, &(struct runs){2, lengths, offsets}, MPI_BYTE);
    return pass_retyped(window, &pair, &retyping, pass_with_own_request);
}

/* The target's displacement unit, or 0. Only osc/rdma says whether all ranks gave the same. */
static hotfix_unit_t known_unit(const struct window *window)
{
    if (window->component != STOCK_RDMA)
        return 0;
    if (window->flavor == MPI_WIN_FLAVOR_DYNAMIC)
        return 1;
    return window->win->w_flags & OMPI_WIN_SAME_DISP ? window->unit : 0;
}

static int pass_at_offset(struct window *window, struct operation piece, ptrdiff_t offset)
{
    if (piece.target.type == MPI_SHORT_INT && window->component != STOCK_UCX) {
        if (window->component == STOCK_PT2PT && piece.rank != window->rank)
            return send_as_bytes(window, piece, offset);
        carry_as_integer(&piece);
    }
    struct retyping retyping = {0};
    hotfix_unit_t unit = known_unit(window);
    if (unit && offset % unit == 0) {
        piece.target.address += offset / unit;
    } else {
        piece.target = retype_shifted(&retyping, &piece.target, offset);
        /* A derived target brings back the fault of rdma_misplaces_fetched_parts. */
        if (has_misplacing_rdma(window) && fetches(&piece) && piece.op != MPI_NO_OP)
            piece.op = op_substitute(piece.op);
    }
    int status = retyping.status;
    if (status == MPI_SUCCESS)
        status = pass_piece(window, piece, pass_on);
    retype_release(&retyping);
    return status;
}

/* osc/pt2pt would queue any number of pieces for a busy target. The reply to a fetch shows that it
 * has taken those before. */
static int let_target_catch_up(struct window *window, struct operation piece, ptrdiff_t offset)
{
    char ignored;
    MPI_Request request;
    piece.kind = GET_ACCUMULATE;
    piece.op = MPI_NO_OP;
    piece.origin = (struct buffer){0, 0, MPI_BYTE};
    piece.target = (struct buffer){piece.target.address, 1, MPI_BYTE};
    piece.result = (struct buffer){(intptr_t)&ignored, 1, MPI_BYTE};
    piece.request = &request;
    return pass_at_offset(window, piece, offset);
}

int pass_by_runs(struct window *window, const struct operation *operation, ompi_datatype_t *element)
{
    struct pieces pieces;
    int status = pieces_open(&pieces, operation, element);
    for (size_t done = 1; pieces.left > 0 && status == MPI_SUCCESS; done++) {
        struct operation piece = pieces_front(&pieces, ONE_FRAGMENT / element->super.size);
        status = pass_at_offset(window, piece, pieces.target.offset);
        if (status == MPI_SUCCESS && window->component == STOCK_PT2PT && done % MOST_QUEUED == 0)
            status = let_target_catch_up(window, piece, pieces.target.offset);
        pieces_skip(&pieces, (size_t)piece.target.count);
    }
    pieces_close(&pieces);
    return operation_done(operation, status);
}
