/* Under han, adapt or sm, one rank of a reduce may have to pack its operands (reduce_type_bounds.c)
 * or copy them (han_rank_order.c). So that this takes little memory, all ranks make a large call
 * into several. These modules cut it into far smaller segments anyway. */
#include "coll_safebasic/fixes.h"
#include "coll_safebasic/stock_layouts.h"

enum outcome safebasic_reduce_in_pieces(struct repair *repair)
{
    const struct call *call = &repair->call;
    struct block operand = block_of(&call->send, 0), result = block_of(&call->receive, 0);
    size_t each = elements_in_half_piece(result.type);
    if (result.count <= each || !safebasic_stock_allots_extents(call) ||
        (ompi_op_is_intrinsic(call->op) && !hotfix_coll_han_offsets_in_place(hotfix->release)))
        return PASSED_ON;
    for (size_t done = 0; done < result.count; done += each) {
        struct repair piece = {.call = *call};
        piece.call.send.count = piece.call.receive.count = (int)at_most(result, done, each).count;
        if (call->send.used)
            piece.call.send.buffer = part_of(operand, done, 0).address;
        if (call->receive.used)
            piece.call.receive.buffer = part_of(result, done, 0).address;
        safebasic_plan_note(&repair->plan, safebasic_repair(&piece));
    }
    return REPLACED;
}
