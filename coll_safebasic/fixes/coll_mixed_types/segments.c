/* SPDX-License-Identifier: BSD-3-Clause */
/* Where stock may cut the data into segments, each rank counts them in its own elements. So all
 * describe the data alike: as bytes if it is small or a broadcast's, and else as one element a
 * block. A large broadcast goes one piece after another, so that a rank whose data has gaps needs
 * room for one piece only. */
#include "coll_safebasic/fixes/coll_mixed_types/rules.h"

#include "coll_safebasic/lib/data.h"
#include "coll_safebasic/lib/han.h"
#include "coll_safebasic/lib/stock.h"
#include "coll_safebasic/lib/stock_layouts.h"
#include "coll_safebasic/lib/stock_parameters.h"
#include "coll_safebasic/lib/tags.h"
#include "coll_safebasic/lib/views.h"

static bool tuned_cuts(const struct call *call, size_t bytes)
{
    int forced = call->module->forced[call->kind];
    size_t segment = (size_t)*safebasic_stock.tuned_segment[call->kind];
    bool has_segments = segment > 0 && bytes > segment;
    if (safebasic_tuned_has_rules_file())
        return true;
    if (call->kind == GATHER)
        return forced == HOTFIX_TUNED_GATHER_LINEAR_SYNC && has_segments;
    if (!forced)
        return hotfix_tuned_cuts_broadcast(call->module->size, bytes);
    return forced == HOTFIX_TUNED_BCAST_SPLIT_TREE || forced == HOTFIX_TUNED_BCAST_SCATTER ||
           forced == HOTFIX_TUNED_BCAST_SCATTER_RING ||
           (forced != HOTFIX_TUNED_BCAST_LINEAR && has_segments);
}

/* han cuts a broadcast itself. It also has tuned and libnbc do the work within and between nodes,
 * which includes a broadcast of an allgather's whole result. */
static bool han_cuts(const struct call *call, size_t bytes)
{
    size_t segment = (size_t)*safebasic_stock.han_segment[BCAST];
    if (*safebasic_stock.tuned_has_rules)
        return true;
    if (call->kind == BCAST)
        return (segment > 0 && bytes > segment) ||
               (bytes >= HOTFIX_SMALLEST_CUT_BROADCAST && safebasic_libnbc_may_cut());
    /* With half of the ranks or fewer on a node, the first of tuned's rules to cut is this one. */
    return call->kind == ALLGATHER && call->module->size >= 2 * HOTFIX_TUNED_MANY_RANKS &&
           hotfix_tuned_cuts_broadcast(HOTFIX_TUNED_MANY_RANKS, bytes * count_multiplier(call));
}

/* safebasic_stock_may_cut errs toward repairing. This is what the algorithms really do. */
static bool stock_cuts(const struct call *call, size_t bytes)
{
    int libnbc_algorithm = *safebasic_stock.libnbc_algorithm[BCAST];
    switch (safebasic_stock_serving(call)) {
    case STOCK_TUNED:
        return tuned_cuts(call, bytes);
    case STOCK_HAN:
        return han_cuts(call, bytes);
    case STOCK_LIBNBC:
        return !libnbc_algorithm || libnbc_algorithm == HOTFIX_LIBNBC_BCAST_CHAIN;
    default:
        return true;
    }
}

static bool is_unusual(const struct side *side)
{
    return side->used && (is_derived(side->type) || !is_solid(side->type));
}

/* If two ranks' elements differ in size, one of them has a derived type. */
static enum diagnosis when_cut(const struct call *call, size_t bytes)
{
    if (!is_unusual(&call->send) && !is_unusual(&call->receive))
        return ASSISTING;
    return stock_cuts(call, bytes) ? EXPOSED : PRECAUTION;
}

static enum diagnosis detect_cut_to_bytes(const struct call *call)
{
    size_t bytes = larger_block_bytes(call);
    return bytes > 0 && (call->kind == BCAST || is_small(call, bytes)) ? when_cut(call, bytes)
                                                                       : SOUND;
}

static enum diagnosis detect_cut_of_large_blocks(const struct call *call)
{
    size_t bytes = larger_block_bytes(call);
    return is_small(call, bytes) ? SOUND : when_cut(call, bytes);
}

/* Every rank must take the tags of all pieces now, but may start a piece only once the one before
 * is over. Persistent requests do just that. */
static bool make_persistent(struct call *piece)
{
    piece->form = PERSISTENT;
    piece->info = MPI_INFO_NULL;
    piece->stock = *slot_below(piece);
    return safebasic_stock_of(piece->stock.module) == STOCK_LIBNBC;
}

static void plan_piece(struct plan *plan, const struct call *model, struct block bytes)
{
    struct call *piece = safebasic_plan_allocate(plan, sizeof *piece);
    if (!piece)
        return;
    *piece = *model;
    struct side *side = piece->send.used ? &piece->send : &piece->receive;
    *side = (struct side){bytes.address, bytes.type, (hotfix_count_t)bytes.count, .used = true};
    if (piece->form == PERSISTENT && has_fix(piece, FIX_coll_tag_collisions))
        safebasic_skip_unusable_tags(piece->module);
    safebasic_plan_stock(plan, piece);
    safebasic_plan_await_last(plan);
}

/* False, on every rank, if the call cannot go in pieces. */
static bool broadcast_in_pieces(struct repair *repair)
{
    const struct call *call = &repair->call;
    struct plan *plan = &repair->plan;
    struct call model = *call;
    if (call->form != BLOCKING &&
        (safebasic_stock_of(call->stock.module) != STOCK_LIBNBC || !make_persistent(&model)))
        return false;

    bool sends = call->send.used;
    struct block data = block_of(sends ? &call->send : &call->receive, 0);
    ompi_datatype_t *byte = safebasic_byte_type(plan);
    struct stream *stream = NULL;
    if (!is_in_one_piece(data)) {
        stream = safebasic_new_stream(data, sends);
        safebasic_plan_adopt(plan, stream);
    }
    for (size_t done = 0; done < bytes_in(data) && !plan->error; done += PIECE_BYTES) {
        size_t left = bytes_in(data) - done;
        struct block piece = {stream ? safebasic_piece_of(stream)
                                     : data.address + data.type->super.true_lb + done,
                              left < PIECE_BYTES ? left : PIECE_BYTES, byte};
        if (stream && sends)
            safebasic_plan_stream(plan, stream, done);
        plan_piece(plan, &model, piece);
        if (stream && !sends)
            safebasic_plan_stream(plan, stream, done);
    }
    return true;
}

static enum outcome go_as_bytes(struct repair *repair)
{
    const struct call *call = &repair->call;
    if (call->kind == BCAST && !is_small(call, larger_block_bytes(call)) &&
        broadcast_in_pieces(repair))
        return REPLACED;
    return safebasic_view_both_as_bytes(repair);
}

static bool may_cut_at_any_size(const struct call *call)
{
    return safebasic_stock_may_cut(call, 1);
}

/* libnbc's parameters may change from call to call, so they are part of the trait. */
static bool may_cut_if_long(const struct call *call)
{
    if (may_cut_at_any_size(call))
        return false;
    return goes_to_libnbc(call) || safebasic_stock_may_cut(call, HOTFIX_SMALLEST_CUT_BROADCAST);
}

const struct coll_rule mixed_cut_at_any_size = {
    .phase = LAYOUTS,
    .kinds = UNIFORM,
    .forms = EVERY_FORM,
    .groups = INTRA_AND_INTER,
    .applies = may_cut_at_any_size,
    .triggers = ANY_CALL,
    .detect = detect_cut_to_bytes,
    .repair = go_as_bytes,
};

const struct coll_rule mixed_long_broadcasts = {
    .phase = LAYOUTS,
    .kinds = ONLY(BCAST),
    .forms = EVERY_FORM,
    .groups = INTRA,
    .applies = may_cut_if_long,
    .triggers = LONG_BROADCAST,
    .detect = detect_cut_to_bytes,
    .repair = go_as_bytes,
};

const struct coll_rule mixed_cut_large_blocks = {
    .phase = LAYOUTS,
    .kinds = UNIFORM & ~ONLY(BCAST),
    .forms = NOW,
    .groups = INTRA_AND_INTER,
    .applies = may_cut_at_any_size,
    .triggers = ANY_CALL,
    .detect = detect_cut_of_large_blocks,
    .repair = safebasic_view_as_single_elements,
};
