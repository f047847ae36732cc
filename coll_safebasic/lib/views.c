/* SPDX-License-Identifier: BSD-3-Clause */
#include "coll_safebasic/lib/views.h"

#include "coll_safebasic/lib/data.h"
#include "coll_safebasic/lib/stock_parameters.h"

static ompi_datatype_t *new_type(struct plan *plan)
{
    ompi_datatype_t *type = OBJ_NEW(ompi_datatype_t);
    safebasic_plan_adopt(plan, type);
    return plan->error ? NULL : type;
}

ompi_datatype_t *safebasic_run_of(struct plan *plan, size_t count, ompi_datatype_t *element)
{
    ompi_datatype_t *type = new_type(plan);
    if (type)
        safebasic_plan_note(plan, safebasic_define_type(type, count, element, 0));
    return plan->error ? element : type;
}

ompi_datatype_t *safebasic_byte_type(struct plan *plan)
{
    return safebasic_stock.offloaded ? safebasic_run_of(plan, 1, MPI_BYTE) : MPI_BYTE;
}

static char *pack_side(struct repair *repair, const struct side *side)
{
    const struct call *call = &repair->call;
    struct block all = all_blocks_of(call, side);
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

void safebasic_view_as_bytes(struct repair *repair, struct side *side, ompi_datatype_t *byte)
{
    if (!side->used)
        return;
    size_t bytes = block_bytes(side);
    if (bytes > 0 && !is_in_one_piece(all_blocks_of(&repair->call, side)))
        side->buffer = pack_side(repair, side);
    else if (bytes > 0)
        side->buffer += side->type->super.true_lb;
    bool countable = is_safe_count(&repair->call, bytes);
    side->count = countable ? (hotfix_count_t)bytes : 1;
    side->type = countable ? byte : safebasic_run_of(&repair->plan, bytes, MPI_BYTE);
    HOTFIX_ASSERT(repair->plan.error || block_bytes(side) == bytes);
}

enum outcome safebasic_view_both_as_bytes(struct repair *repair)
{
    ompi_datatype_t *byte = safebasic_byte_type(&repair->plan);
    safebasic_view_as_bytes(repair, &repair->call.send, byte);
    safebasic_view_as_bytes(repair, &repair->call.receive, byte);
    return PASSED_ON;
}

static void view_as_single_element(struct plan *plan, struct side *side)
{
    if (block_bytes(side) == 0 || (side->count == 1 && is_derived(side->type)))
        return;
    side->type = safebasic_run_of(plan, (size_t)side->count, side->type);
    side->count = 1;
}

enum outcome safebasic_view_as_single_elements(struct repair *repair)
{
    struct side *out = &repair->call.send, *in = &repair->call.receive;
    /* Between two types stock copies through a bounce buffer. */
    bool twins = out->used && in->used && out->type == in->type && out->count == in->count;
    view_as_single_element(&repair->plan, out);
    if (twins) {
        in->type = out->type;
        in->count = out->count;
    } else {
        view_as_single_element(&repair->plan, in);
    }
    return PASSED_ON;
}

void safebasic_view_with_room(struct repair *repair, struct side *side)
{
    ompi_datatype_t *type = new_type(&repair->plan);
    if (!type)
        return;
    size_t count = 0;
    for (int peer = 0; peer < blocks_in(&repair->call, side); peer++)
        count += block_of(side, peer).count;
    side->buffer += lowest_offset(side->type, count);
    safebasic_plan_note(&repair->plan, safebasic_define_from_zero(type, side->type, count));
    side->type = type;
}

enum outcome safebasic_unify_sides(struct repair *repair)
{
    struct call *call = &repair->call;
    struct block sent = block_of(&call->send, 0), own = block_of(&call->receive, rank_in(call));
    if (bytes_in(sent) != bytes_in(own))
        return PASSED_ON;
    /* See safebasic_byte_type. In place, stock would send with the predefined type. */
    bool must_stay_derived =
        safebasic_stock.offloaded && is_derived(sent.type) && !is_derived(own.type);
    if (bytes_in(own) > 0 && is_in_one_piece(sent) && is_in_one_piece(own) &&
        !hotfix_copy_overflows(own.count)) {
        call->send.buffer += sent.type->super.true_lb - own.type->super.true_lb;
    } else if (bytes_in(own) > 0) {
        safebasic_plan_note(&repair->plan, safebasic_copy(sent, own));
        call->in_place = !must_stay_derived;
        call->send.used = !call->in_place;
        call->send.buffer = call->in_place ? MPI_IN_PLACE : own.address;
    }
    call->send.count = (hotfix_count_t)own.count;
    call->send.type = must_stay_derived ? safebasic_run_of(&repair->plan, 1, own.type) : own.type;
    return PASSED_ON;
}

enum outcome safebasic_send_from_copy(struct repair *repair)
{
    struct call *call = &repair->call;
    HOTFIX_ASSERT(call->in_place && is_kind(call, REDUCTIONS));
    struct block copy =
        safebasic_plan_scratch(&repair->plan, (size_t)call->receive.count, call->receive.type);
    safebasic_plan_copy(&repair->plan, call->receive.buffer, copy);
    call->send.buffer = copy.address;
    call->send.used = true;
    call->in_place = false;
    return PASSED_ON;
}
