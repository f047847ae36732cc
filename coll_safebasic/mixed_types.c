/* coll_mixed_types: ranks may describe one signature with different counts and datatypes. Stock
 * cuts messages by its own count, applies one side's type to the other's buffer, and lays out
 * scratch memory as if extents were positive and elements never overlapped.
 *
 * Most calls meet none of that, and go on unchanged. Where stock may cut, all ranks describe the
 * data alike: as bytes if it is small, or else as one element a block. Stock picks its algorithm
 * by size, which does not change. The other repairs are each rank's own affair.
 *
 * coll_large_totals: stock multiplies counts in ints, so large counts become 1. */
#include "coll_safebasic/data.h"
#include "coll_safebasic/fixes.h"
#include "coll_safebasic/stock_layouts.h"
#include "coll_safebasic/views.h"

static bool is_unusual(const struct side *side)
{
    return side->used && (is_derived(side->type) || !is_solid(side->type));
}

static bool sides_differ(const struct call *call)
{
    return call->send.used && call->receive.used && call->send.type != call->receive.type;
}

static void view_both_as_bytes(struct repair *repair)
{
    ompi_datatype_t *byte = safebasic_byte_type(&repair->plan);
    safebasic_view_as_bytes(repair, &repair->call.send, byte);
    safebasic_view_as_bytes(repair, &repair->call.receive, byte);
}

static void view_one_as_bytes(struct repair *repair, struct side *side)
{
    hotfix_count(FIX_coll_mixed_types);
    safebasic_view_as_bytes(repair, side, safebasic_byte_type(&repair->plan));
}

/* A send type may name a byte twice, and then cannot hold the blocks of others. */
static void mend_single_block(struct repair *repair)
{
    struct call *call = &repair->call;
    struct side *side = call->kind == SCATTER ? &call->receive : &call->send;
    if (block_bytes(side) == 0 ||
        (call->kind == SCATTER ? fits_extent(side->type) : is_solid(side->type)))
        return;
    /* coll/inter allocates on every rank, and fails if the extent is negative. */
    if (safebasic_stock_relays_through_this_rank(call) ||
        (call->module->over_inter && extent_of(side->type) < 0 && call->kind != ALLTOALL))
        view_one_as_bytes(repair, side);
}

/* Up to 4.1 Bruck's algorithm lays out both buffers by the send type. It reads all of the send
 * buffer before it writes, so the receive buffer can stand in for that. */
static void mend_bruck(struct repair *repair)
{
    struct call *call = &repair->call;
    hotfix_count(FIX_coll_mixed_types);
    if (!safebasic_bruck_is_forced(call) ||
        block_bytes(&call->send) != block_bytes(&call->receive)) {
        view_both_as_bytes(repair);
        return;
    }
    for (int peer = 0; peer < call->module->size; peer++)
        safebasic_plan_note(&repair->plan, safebasic_copy(block_of(&call->send, peer),
                                                          block_of(&call->receive, peer)));
    call->send = call->receive;
}

static void mend_many_blocks(struct repair *repair, size_t bytes)
{
    struct call *call = &repair->call;
    struct side *side = call->kind == SCATTER ? &call->send : &call->receive;
    bool confused = call->kind == ALLTOALL && sides_differ(call) &&
                    hotfix_coll_bruck_confuses_sides(hotfix->release);
    if (block_bytes(side) == 0 || (fits_extent(side->type) && !confused) ||
        !safebasic_stock_copies_blocks(call, bytes))
        return;
    if (confused)
        mend_bruck(repair);
    if (side == &call->send && !safebasic_elements_are_apart(all_blocks_of(call, side))) {
        view_one_as_bytes(repair, side);
    } else if (extent_of(side->type) < 0) {
        hotfix_count(FIX_coll_mixed_types);
        bool twins = call->send.used && call->send.type == side->type;
        safebasic_view_with_room(repair, side);
        if (twins && call->kind == ALLTOALL)
            safebasic_view_with_room(repair, &call->send);
    }
}

enum outcome safebasic_fix_mixed_types(struct repair *repair)
{
    struct call *call = &repair->call;
    size_t bytes = larger_block_bytes(call);
    if (bytes == 0)
        return PASSED_ON;
    if (bytes > PIECE_BYTES && safebasic_stock_relays(call))
        return safebasic_send_directly(repair);
    bool cut = safebasic_stock_may_cut(call, bytes);
    if (cut) {
        if (is_unusual(&call->send) || is_unusual(&call->receive))
            hotfix_count(FIX_coll_mixed_types);
        if (call->kind == BCAST && !is_small(call, bytes) && safebasic_broadcast_in_pieces(repair))
            return REPLACED;
        if (call->kind == BCAST || is_small(call, bytes)) {
            view_both_as_bytes(repair);
            return PASSED_ON;
        }
    }
    if (call->form != BLOCKING || call->kind == BCAST)
        return PASSED_ON;
    mend_single_block(repair);
    if (cut)
        safebasic_view_as_single_elements(repair);
    mend_many_blocks(repair, bytes);
    if (is_kind(call, ONLY(GATHER) | ONLY(ALLGATHER)) && sides_differ(call) &&
        safebasic_stock_confuses_sides(call)) {
        hotfix_count(FIX_coll_mixed_types);
        safebasic_unify_sides(repair);
    }
    return PASSED_ON;
}

/* tuned picks its allgatherv from the receive counts times the size of the send type. */
enum outcome safebasic_fix_mixed_allgatherv(struct repair *repair)
{
    if (sides_differ(&repair->call)) {
        hotfix_count(FIX_coll_mixed_types);
        safebasic_unify_sides(repair);
    }
    return PASSED_ON;
}

static bool count_is_unsafe(const struct call *call, const struct side *side)
{
    return side->used && !is_safe_count(call, (size_t)side->count);
}

enum outcome safebasic_fix_large_blocks(struct repair *repair)
{
    const struct call *call = &repair->call;
    if (count_is_unsafe(call, &call->send) || count_is_unsafe(call, &call->receive)) {
        hotfix_count(FIX_coll_large_totals);
        safebasic_view_as_single_elements(repair);
    }
    /* han's scatter counts a node's share in bytes, whatever the type. */
    if (call->kind == SCATTER && larger_block_bytes(call) * count_multiplier(call) > INT_MAX)
        safebasic_bypass_han(repair);
    return PASSED_ON;
}
