/* coll_mixed_types: ranks may describe one signature with different counts and datatypes. Stock
 * cuts messages by its own count, sends its receive layout with the send type, and sizes scratch
 * memory as if extents were positive and elements never interleaved.
 *
 * So stock gets bytes, the one description on which all ranks agree. It picks its algorithm by
 * size, which does not change. Data in one piece stays where it is; other data is packed.
 *
 * coll_large_totals: stock multiplies counts in ints, so large blocks are counted in larger units.
 */
#include "coll_safebasic/mixed_types.h"

#include "coll_safebasic/data.h"
#include "coll_safebasic/fixes.h"
#include "coll_safebasic/stock.h"
#include "coll_safebasic/stock_layouts.h"

static size_t block_bytes(const struct side *side)
{
    return side->used ? bytes_in(block_of(side, 0)) : 0;
}

static size_t larger_block_bytes(const struct call *call)
{
    size_t sent = block_bytes(&call->send), received = block_bytes(&call->receive);
    return sent > received ? sent : received;
}

static struct block whole(const struct call *call, const struct side *side)
{
    return (struct block){side->buffer, (size_t)side->count * (size_t)blocks_in(call, side),
                          side->type};
}

static bool needs_packing(const struct call *call, const struct side *side)
{
    return block_bytes(side) > 0 && !is_in_one_piece(whole(call, side));
}

static char *pack_side(struct repair *repair, const struct side *side)
{
    const struct call *call = &repair->call;
    struct block all = whole(call, side);
    char *packed = safebasic_plan_allocate(&repair->plan, bytes_in(all));
    if (side == &call->send || (call->in_place && call->kind == ALLTOALL))
        safebasic_plan_pack(&repair->plan, all, packed);
    else if (call->in_place)
        safebasic_plan_pack(&repair->plan, block_of(side, rank_in(call)),
                            packed + (size_t)rank_in(call) * block_bytes(side));
    if (side == &call->receive) {
        repair->packed_result = packed;
        repair->result = all;
    }
    return packed;
}

/* A small divisor of `bytes` that makes counts safe, so that stock can still cut the block into
 * segments; failing that, the whole block. */
static size_t unit_for(const struct call *call, size_t bytes)
{
    enum {
        TRIES = 4096
    };
    size_t most = LARGEST_SAFE_TOTAL / count_multiplier(call);
    size_t least = most ? (bytes + most - 1) / most : bytes;
    for (size_t unit = least; unit < least + TRIES; unit++)
        if (bytes % unit == 0)
            return unit;
    return bytes;
}

static ompi_datatype_t *unit_type(struct plan *plan, size_t unit)
{
    ompi_datatype_t *type = OBJ_NEW(ompi_datatype_t);
    if (type && safebasic_define_type(type, unit, MPI_BYTE, 0, (ptrdiff_t)unit) != OMPI_SUCCESS)
        plan->error = MPI_ERR_NO_MEM;
    safebasic_plan_adopt(plan, type);
    return plan->error ? MPI_BYTE : type;
}

/* `twin` is a side that has been converted, whose type is shared if it fits: between two types
 * stock copies through a bounce buffer. */
static void view_as_bytes(struct repair *repair, struct side *side, const struct side *twin)
{
    const struct call *call = &repair->call;
    if (!side->used)
        return;
    size_t bytes = block_bytes(side);
    if (needs_packing(call, side))
        side->buffer = pack_side(repair, side);
    else if (bytes > 0)
        side->buffer += side->type->super.true_lb;

    size_t unit = bytes_fit_counts(call, bytes) ? 1 : unit_for(call, bytes);
    side->count = (int)(bytes / unit);
    if (unit == 1)
        side->type = MPI_BYTE;
    else if (twin && block_bytes(twin) == bytes)
        side->type = twin->type;
    else
        side->type = unit_type(&repair->plan, unit);
}

static bool view_call_as_bytes(struct repair *repair)
{
    struct call *call = &repair->call;
    if ((needs_packing(call, &call->send) || needs_packing(call, &call->receive)) &&
        safebasic_stock_takes_any_layout(call, larger_block_bytes(call)))
        return false;
    view_as_bytes(repair, &call->send, NULL);
    view_as_bytes(repair, &call->receive, call->send.used ? &call->send : NULL);
    return true;
}

static bool is_unusual(const struct call *call, const struct side *side)
{
    return side->used && (is_derived(side->type) || needs_packing(call, side));
}

enum outcome safebasic_fix_mixed_types(struct repair *repair)
{
    const struct call *call = &repair->call;
    if (!bytes_fit_counts(call, larger_block_bytes(call)))
        return PASSED_ON;
    bool unusual = is_unusual(call, &call->send) || is_unusual(call, &call->receive);
    if (!unusual)
        view_solid_sides_as_bytes(&repair->call);
    else if (view_call_as_bytes(repair))
        hotfix_count(FIX_coll_mixed_types);
    return PASSED_ON;
}

enum outcome safebasic_fix_large_blocks(struct repair *repair)
{
    const struct call *call = &repair->call;
    size_t bytes = larger_block_bytes(call);
    if (bytes_fit_counts(call, bytes))
        return PASSED_ON;
    if (view_call_as_bytes(repair))
        hotfix_count(FIX_coll_large_totals);
    /* han's scatter counts a node's share in bytes, whatever the type. */
    if (call->kind == SCATTER && bytes * count_multiplier(call) > INT_MAX)
        safebasic_bypass_han(repair);
    return PASSED_ON;
}

/* tuned picks its allgatherv from the receive counts times the size of the send type. */
enum outcome safebasic_fix_mixed_allgatherv(struct repair *repair)
{
    struct call *call = &repair->call;
    if (call->in_place || call->send.type == call->receive.type)
        return PASSED_ON;
    struct block sent = block_of(&call->send, 0), own = block_of(&call->receive, rank_in(call));
    if (bytes_in(sent) != bytes_in(own))
        return PASSED_ON;
    hotfix_count(FIX_coll_mixed_types);
    if (bytes_in(own) == 0 || (is_in_one_piece(sent) && is_in_one_piece(own))) {
        if (bytes_in(own) > 0)
            call->send.buffer += sent.type->super.true_lb - own.type->super.true_lb;
    } else {
        /* Stock would make this copy itself. */
        repair->plan.error = ompi_datatype_sndrcv(sent.address, (int)sent.count, sent.type,
                                                  own.address, (int)own.count, own.type);
        call->send.buffer = MPI_IN_PLACE;
    }
    call->send.count = (int)own.count;
    call->send.type = own.type;
    return PASSED_ON;
}
