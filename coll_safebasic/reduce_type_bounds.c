/* reduce_type_bounds: stock's scratch memory for reductions assumes that an element's data starts
 * at its address and ends within a positive extent. Shifted types, absolute addresses, interleaved
 * elements and negative or zero extents can make it write outside.
 *
 * Stock then gets a stand-in type with the same size and count, and an operation that shows each
 * operand to the user's in the user's layout. Mostly the stand-in only has other bounds. Where no
 * bounds would do, the data is packed. */
#include "coll_safebasic/data.h"
#include "coll_safebasic/fixes.h"
#include "coll_safebasic/stock.h"
#include "coll_safebasic/stock_layouts.h"

#include <pthread.h>
#include <stdlib.h>

/* An operation gets no context but its datatype, so the context lives there. */
typedef struct stand_in {
    ompi_datatype_t super;
    ompi_datatype_t *type;
    ompi_op_t *op;
    ptrdiff_t shift;          /* of the buffers */
    struct block left, right; /* for packed data: room for some elements in the user's layout */
    pthread_mutex_t lock;     /* coll/adapt reduces segments in any thread */
} stand_in_t;

static OBJ_CLASS_INSTANCE(stand_in_t, ompi_datatype_t, NULL, NULL);

static void combine_shifted(void *left, void *right, int *count, ompi_datatype_t **type)
{
    const stand_in_t *stand_in = (stand_in_t *)*type;
    ptrdiff_t shift = stand_in->shift;
    safebasic_combine(stand_in->op, (char *)left - shift,
                      (struct block){(char *)right - shift, (size_t)*count, stand_in->type});
}

static void combine_packed(void *left, void *right, int *count, ompi_datatype_t **type)
{
    stand_in_t *stand_in = (stand_in_t *)*type;
    size_t size = stand_in->type->super.size, total = (size_t)*count;
    pthread_mutex_lock(&stand_in->lock);
    for (size_t done = 0; done < total; done += stand_in->left.count) {
        struct block some_right = at_most(stand_in->right, 0, total - done);
        safebasic_unpack((char *)left + done * size, at_most(stand_in->left, 0, total - done));
        safebasic_unpack((char *)right + done * size, some_right);
        safebasic_combine(stand_in->op, stand_in->left.address, some_right);
        safebasic_pack(some_right, (char *)right + done * size);
    }
    pthread_mutex_unlock(&stand_in->lock);
}

/* Gives the call a stand-in type, yet to be defined, and its operation. NULL without memory. */
static stand_in_t *substitute(struct repair *repair, MPI_User_function *combine)
{
    struct call *call = &repair->call;
    stand_in_t *stand_in = OBJ_NEW(stand_in_t);
    safebasic_plan_adopt(&repair->plan, stand_in);
    ompi_op_t *op = OBJ_NEW(ompi_op_t);
    safebasic_plan_adopt(&repair->plan, op);
    if (repair->plan.error)
        return NULL;
    stand_in->type = call->receive.type;
    stand_in->op = call->op;
    op->o_flags = OMPI_OP_FLAGS_ASSOC | (call->op->o_flags & OMPI_OP_FLAGS_COMMUTE);
    op->o_func.c_fn = combine;
    call->op = op;
    call->send.type = call->receive.type = &stand_in->super;
    return stand_in;
}

static void shift(struct repair *repair)
{
    struct call *call = &repair->call;
    stand_in_t *stand_in = substitute(repair, combine_shifted);
    if (!stand_in)
        return;
    size_t count = operand_count(call);
    stand_in->shift = lowest_offset(stand_in->type, count);
    repair->plan.error = safebasic_define_from_zero(&stand_in->super, stand_in->type, count);
    if (call->send.used)
        call->send.buffer += stand_in->shift;
    if (call->receive.used)
        call->receive.buffer += stand_in->shift;
}

static char *pack_operand(struct plan *plan, struct block operand)
{
    char *packed = safebasic_plan_allocate(plan, bytes_in(operand));
    safebasic_plan_pack(plan, operand, packed);
    return packed;
}

static void pack(struct repair *repair, bool apart)
{
    struct call *call = &repair->call;
    struct plan *plan = &repair->plan;
    stand_in_t *stand_in = substitute(repair, combine_packed);
    if (!stand_in)
        return;
    ompi_datatype_t *type = stand_in->type;
    plan->error = safebasic_define_type(&stand_in->super, type->super.size, MPI_BYTE, 0);
    size_t room = apart ? 1 + SMALL_BYTES / type->super.size : 1;
    room = room < operand_count(call) ? room : operand_count(call);
    stand_in->left = safebasic_plan_scratch(plan, room, type);
    stand_in->right = safebasic_plan_scratch(plan, room, type);
    stand_in->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;

    const struct side *input = call->in_place ? &call->receive : &call->send;
    struct block operand = {input->buffer, operand_count(call), type};
    if (call->send.used)
        call->send.buffer = pack_operand(plan, operand);
    if (!call->receive.used)
        return;
    repair->result = (struct block){call->receive.buffer, share_of(call, rank_in(call)), type};
    call->receive.buffer = call->in_place ? pack_operand(plan, operand)
                                          : safebasic_plan_allocate(plan, bytes_in(repair->result));
    if (call->kind != EXSCAN || rank_in(call) > 0)
        repair->packed_result = call->receive.buffer;
}

/* coll/basic picks its reduce_scatter by the data's span in memory, which ranks need not share.
 * Packing helps where the size is under its limit and the span is not. */
static bool span_steers_stock(const struct call *call, struct block operand)
{
    const ptrdiff_t limit = 8 << 20;
    const opal_datatype_t *type = &operand.type->super;
    ptrdiff_t span = type->true_ub - type->true_lb +
                     (ptrdiff_t)(operand.count - 1) * labs(extent_of(operand.type));
    return call->kind == REDUCE_SCATTER && call->form == BLOCKING && !call->module->inter &&
           (ptrdiff_t)bytes_in(operand) < limit && span >= limit &&
           safebasic_stock_of(safebasic_past_sync(call->module, call->comm, call->kind).module) ==
               STOCK_BASIC;
}

/* Elements that this rank receives cannot overlap. Those that it only sends may. */
static bool are_apart(const struct call *call, struct block operand)
{
    return (call->receive.used && is_kind(call, ONLY(REDUCE) | ONLY(ALLREDUCE) | ONLY(SCAN))) ||
           safebasic_elements_are_apart(operand);
}

/* The blocking algorithms allow for a lower bound, but for allreduce's rings of several elements.
 * They take a receive buffer at MPI_BOTTOM to be absent. */
static bool needs_shift(const struct call *call, struct block operand, bool allots_extents)
{
    const opal_datatype_t *type = &operand.type->super;
    if (allots_extents)
        return type->true_lb != 0 || type->lb != 0;
    bool several = operand.count > 1;
    if (several && extent_of(operand.type) < 0)
        return true;
    return type->true_lb != 0 && (call->form != BLOCKING || (several && call->kind == ALLREDUCE) ||
                                  (call->receive.used && !call->receive.buffer));
}

enum outcome safebasic_fix_reduce_type_bounds(struct repair *repair)
{
    const struct call *call = &repair->call;
    if ((!call->send.used && !call->receive.used) || !is_derived(call->receive.type))
        return PASSED_ON;
    struct block operand = {NULL, operand_count(call), call->receive.type};
    if (bytes_in(operand) == 0)
        return PASSED_ON;
    bool allots_extents = safebasic_stock_allots_extents(call), apart = are_apart(call, operand);
    if (!apart || (allots_extents && !fits_extent(operand.type)) ||
        span_steers_stock(call, operand))
        pack(repair, apart);
    else if (needs_shift(call, operand, allots_extents))
        shift(repair);
    else
        return PASSED_ON;
    hotfix_count(FIX_reduce_type_bounds);
    return PASSED_ON;
}
