/* reduce_type_bounds: stock's scratch memory for reductions assumes that an element's data starts
 * at its address and ends within a positive extent. Shifted types, absolute addresses, interleaved
 * elements and negative or zero extents make it write outside.
 *
 * Stock gets a stand-in type that meets its assumption, with the same size and count, and an
 * operation that shows each operand to the user's in the user's layout. */
#include "coll_safebasic/data.h"
#include "coll_safebasic/fixes.h"
#include "coll_safebasic/stock.h"

#include <pthread.h>

/* An operation gets no context but its datatype, so the context lives there. */
typedef struct stand_in {
    ompi_datatype_t super;
    ompi_datatype_t *type;
    ompi_op_t *op;
    struct block left, right; /* for packed data: room for one element each */
    pthread_mutex_t lock;     /* coll/adapt reduces segments in any thread */
} stand_in_t;

static OBJ_CLASS_INSTANCE(stand_in_t, ompi_datatype_t, NULL, NULL);

static void combine_shifted(void *left, void *right, int *count, ompi_datatype_t **type)
{
    const stand_in_t *stand_in = (stand_in_t *)*type;
    ptrdiff_t shift = stand_in->type->super.true_lb;
    safebasic_combine(stand_in->op, (char *)left - shift,
                      (struct block){(char *)right - shift, (size_t)*count, stand_in->type});
}

/* One element at a time, since the user's elements may overlap. */
static void combine_packed(void *left, void *right, int *count, ompi_datatype_t **type)
{
    stand_in_t *stand_in = (stand_in_t *)*type;
    size_t size = stand_in->type->super.size;
    pthread_mutex_lock(&stand_in->lock);
    for (size_t at = 0; at < (size_t)*count * size; at += size) {
        safebasic_unpack((char *)left + at, stand_in->left);
        safebasic_unpack((char *)right + at, stand_in->right);
        safebasic_combine(stand_in->op, stand_in->left.address, stand_in->right);
        safebasic_pack(stand_in->right, (char *)right + at);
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
    ptrdiff_t start = stand_in->type->super.true_lb;
    repair->plan.error = safebasic_define_type(&stand_in->super, 1, stand_in->type, -start,
                                               extent_of(stand_in->type));
    if (call->send.used)
        call->send.buffer += start;
    if (call->receive.used)
        call->receive.buffer += start;
}

static char *pack_operand(struct plan *plan, struct block operand)
{
    char *packed = safebasic_plan_allocate(plan, bytes_in(operand));
    safebasic_plan_pack(plan, operand, packed);
    return packed;
}

static void pack(struct repair *repair)
{
    struct call *call = &repair->call;
    struct plan *plan = &repair->plan;
    stand_in_t *stand_in = substitute(repair, combine_packed);
    if (!stand_in)
        return;
    ompi_datatype_t *type = stand_in->type;
    plan->error = safebasic_define_type(&stand_in->super, type->super.size, MPI_BYTE, 0,
                                        (ptrdiff_t)type->super.size);
    stand_in->left = safebasic_plan_scratch(plan, 1, type);
    stand_in->right = safebasic_plan_scratch(plan, 1, type);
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

/* coll/basic picks its reduce_scatter by the data's span in memory, which ranks need not share. */
static bool span_steers_stock(const struct repair *repair)
{
    const struct call *call = &repair->call;
    return call->kind == REDUCE_SCATTER && call->form == BLOCKING && !call->module->inter &&
           extent_of(call->receive.type) != (ptrdiff_t)call->receive.type->super.size &&
           safebasic_is_stock(safebasic_past_sync(call->module, call->comm, call->kind).module,
                              STOCK_BASIC);
}

enum outcome safebasic_fix_reduce_type_bounds(struct repair *repair)
{
    const struct call *call = &repair->call;
    if (!call->send.used && !call->receive.used)
        return PASSED_ON;
    const opal_datatype_t *type = &call->receive.type->super;
    if (!is_derived(call->receive.type) || type->size == 0)
        return PASSED_ON;
    bool fits_extent = type->true_ub - type->true_lb <= extent_of(call->receive.type);
    if (!fits_extent || span_steers_stock(repair))
        pack(repair);
    else if (type->true_lb != 0 || type->lb != 0) /* coll/adapt takes the one for the other */
        shift(repair);
    else
        return PASSED_ON;
    hotfix_count(FIX_reduce_type_bounds);
    return PASSED_ON;
}
