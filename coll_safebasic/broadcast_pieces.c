/* coll_mixed_types: a large broadcast that stock may cut goes as bytes, one piece after another.
 * A rank whose data has gaps then needs room for one piece only. */
#include "coll_safebasic/data.h"
#include "coll_safebasic/fixes.h"
#include "coll_safebasic/stock.h"
#include "coll_safebasic/views.h"

/* Every rank must take the tags of all pieces now, but may start a piece only once the one before
 * is over. Persistent requests do just that. */
static bool make_persistent(struct repair *piece)
{
    piece->call.form = PERSISTENT;
    piece->call.info = MPI_INFO_NULL;
    piece->stock = *slot_below(&piece->call);
    return safebasic_stock_of(piece->stock.module) == STOCK_LIBNBC;
}

static void plan_piece(struct plan *plan, const struct repair *model, struct block bytes)
{
    struct repair *piece = safebasic_plan_allocate(plan, sizeof *piece);
    if (!piece)
        return;
    *piece = *model;
    struct side *side = piece->call.send.used ? &piece->call.send : &piece->call.receive;
    *side = (struct side){bytes.address, bytes.type, (int)bytes.count, .used = true};
    if (piece->call.form == PERSISTENT)
        safebasic_fix_reserved_tags(piece);
    safebasic_plan_stock(plan, piece);
    safebasic_plan_await_last(plan);
}

bool safebasic_broadcast_in_pieces(struct repair *repair)
{
    const struct call *call = &repair->call;
    struct plan *plan = &repair->plan;
    struct repair model = *repair;
    if (call->form != BLOCKING &&
        (safebasic_stock_of(repair->stock.module) != STOCK_LIBNBC || !make_persistent(&model)))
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
