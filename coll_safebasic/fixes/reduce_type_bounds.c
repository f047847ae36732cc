/* SPDX-License-Identifier: BSD-3-Clause */
/* The scratch memory of ompi_coll_base_allreduce_intra_ring, mca_coll_han_reduce_intra and others
 * assumes that an element's data starts at its address, and opal_datatype_span that it ends within
 * a positive extent. Shifted types, absolute addresses, interleaved elements and negative or zero
 * extents can make a reduction write outside.
 *
 * Stock then gets a stand-in type with the same size and count, and an operation that shows each
 * operand to the user's in the user's layout. Mostly the stand-in only has other bounds. Where no
 * bounds would do, the data is packed.
 *
 * Upstream: no report found. */
#include "coll_safebasic/lib/chunks.h"
#include "coll_safebasic/lib/data.h"
#include "coll_safebasic/lib/stock.h"
#include "coll_safebasic/lib/stock_layouts.h"
#include "coll_safebasic/lib/stock_parameters.h"
#include "common/host/op_tables.h"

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
    op->o_func.c_fn = HOTFIX_OP_FUNCTION(combine);
    call->op = op;
    call->send.type = call->receive.type = &stand_in->super;
    return stand_in;
}

static enum outcome shift(struct repair *repair)
{
    struct call *call = &repair->call;
    stand_in_t *stand_in = substitute(repair, combine_shifted);
    if (!stand_in)
        return PASSED_ON;
    size_t count = operand_count(call);
    stand_in->shift = lowest_offset(stand_in->type, count);
    repair->plan.error = safebasic_define_from_zero(&stand_in->super, stand_in->type, count);
    if (call->send.used)
        call->send.buffer += stand_in->shift;
    if (call->receive.used)
        call->receive.buffer += stand_in->shift;
    return PASSED_ON;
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

static enum outcome pack_one_by_one(struct repair *repair)
{
    pack(repair, false);
    return PASSED_ON;
}

static enum outcome pack_many(struct repair *repair)
{
    pack(repair, true);
    return PASSED_ON;
}

static struct block operand_of(const struct call *call)
{
    return (struct block){NULL, operand_count(call), call->receive.type};
}

/* Under han, adapt or sm, one rank may have to pack its operands, or under 4.1's han to copy them.
 * So that this takes little memory, all ranks make a large call into several. These modules cut it
 * into far smaller segments anyway. */
static enum diagnosis detect_large_operand(const struct call *call)
{
    bool may_copy = !ompi_op_is_intrinsic(call->op) ||
                    (call->module->han && safebasic_stock.facts.han_offsets_in_place);
    return may_copy && call->receive.count > 1 && safebasic_stock_allots_extents(call) ? ASSISTING
                                                                                       : SOUND;
}

static enum outcome reduce_in_pieces(struct repair *repair)
{
    return safebasic_reduce_in_parts(repair, elements_in_half_piece(repair->call.receive.type));
}

static const struct coll_rule large_operands = {
    .phase = LAYOUTS,
    .kinds = ONLY(REDUCE) | ONLY(ALLREDUCE),
    .forms = NOW,
    .groups = INTRA,
    .triggers = LARGE,
    .detect = detect_large_operand,
    .repair = reduce_in_pieces,
};

/* Elements that this rank receives cannot overlap. Those that it only sends may. */
static enum diagnosis detect_overlap(const struct call *call)
{
    struct block operand = operand_of(call);
    if (call->receive.used && is_kind(call, ONLY(REDUCE) | ONLY(ALLREDUCE) | ONLY(SCAN)))
        return SOUND;
    return bytes_in(operand) == 0 || safebasic_elements_are_apart(operand) ? SOUND : EXPOSED;
}

static const struct coll_rule overlapping_elements = {
    .phase = LAYOUTS,
    .kinds = REDUCTIONS,
    .forms = EVERY_FORM,
    .groups = INTRA_AND_INTER,
    .triggers = BEYOND_EXTENT,
    .detect = detect_overlap,
    .repair = pack_one_by_one,
};

static enum diagnosis detect_interleaving(const struct call *call)
{
    return bytes_in(operand_of(call)) > 0 && safebasic_stock_allots_extents(call) ? EXPOSED : SOUND;
}

static const struct coll_rule interleaved_elements = {
    .phase = LAYOUTS,
    .kinds = ONLY(REDUCE) | ONLY(ALLREDUCE),
    .forms = EVERY_FORM,
    .groups = INTRA,
    .triggers = BEYOND_EXTENT,
    .detect = detect_interleaving,
    .repair = pack_many,
};

/* mca_coll_basic_reduce_scatter_intra picks its algorithm by the data's span in memory, which ranks
 * need not share. Packing helps where the size is under its limit and the span is not. */
static enum diagnosis detect_wide_span(const struct call *call)
{
    const ptrdiff_t limit = 8 << 20;
    struct block operand = operand_of(call);
    const opal_datatype_t *type = &operand.type->super;
    ptrdiff_t span = type->true_ub - type->true_lb +
                     ((ptrdiff_t)operand.count - 1) * labs(extent_of(operand.type));
    return bytes_in(operand) > 0 && (ptrdiff_t)bytes_in(operand) < limit && span >= limit ? EXPOSED
                                                                                          : SOUND;
}

static const struct coll_rule wide_spans = {
    .phase = LAYOUTS,
    .kinds = ONLY(REDUCE_SCATTER),
    .forms = NOW,
    .groups = INTRA,
    .applies = goes_to_basic,
    .triggers = GAPS,
    .detect = detect_wide_span,
    .repair = pack_many,
};

/* libnbc asks for the span, and so for more memory than there is. */
static enum diagnosis with_negative_extent(const struct call *call, struct block operand)
{
    bool allots_span = is_kind(call, ONLY(REDUCE) | ONLY(ALLREDUCE)) && !call->module->inter &&
                       call->module->size > 1 && goes_to_libnbc(call);
    return allots_span && span_of(operand) < 0 ? HIT : EXPOSED;
}

/* tuned's rings allot for the data, and then put it at its distance from the address. */
static enum diagnosis in_blocking_allreduce(const struct call *call, struct block operand)
{
    const ptrdiff_t past_any_padding = 64;
    if (!goes_to_tuned(call) || safebasic_tuned_has_rules_file())
        return call->module->size > 1 ? EXPOSED : PRECAUTION;
    int size = call->module->size, forced = call->module->forced[ALLREDUCE];
    bool ring =
        forced ? forced == HOTFIX_TUNED_ALLREDUCE_RING ||
                     forced == HOTFIX_TUNED_ALLREDUCE_SEGMENTED_RING
               : ompi_op_is_commute(call->op) && hotfix_tuned_takes_ring(size, bytes_in(operand));
    if (!ring || operand.count < (size_t)size)
        return PRECAUTION;
    return labs(operand.type->super.true_lb) >= past_any_padding ? HIT : EXPOSED;
}

/* The other blocking algorithms allow for a lower bound, but take a receive buffer at MPI_BOTTOM to
 * be absent. */
static enum diagnosis detect_odd_bounds(const struct call *call)
{
    struct block operand = operand_of(call);
    const opal_datatype_t *type = &operand.type->super;
    bool several = operand.count > 1, backward = several && extent_of(operand.type) < 0;
    if ((type->true_lb == 0 && type->lb == 0 && !backward) || bytes_in(operand) == 0)
        return SOUND;
    if (backward)
        return with_negative_extent(call, operand);
    if (safebasic_stock_allots_extents(call))
        return EXPOSED;
    if (type->true_lb == 0)
        return SOUND;
    if (call->form != BLOCKING || (call->receive.used && !call->receive.buffer))
        return EXPOSED;
    enum diagnosis diagnosis =
        several && call->kind == ALLREDUCE ? in_blocking_allreduce(call, operand) : SOUND;
    /* mca_coll_cuda_allreduce and its like copy a device's buffer from its address on. */
    bool may_be_staged = safebasic_stock_of(slot_below(call)->module) == STOCK_CUDA;
    return may_be_staged && diagnosis != HIT ? EXPOSED : diagnosis;
}

static const struct coll_rule odd_bounds = {
    .phase = LAYOUTS,
    .kinds = REDUCTIONS,
    .forms = EVERY_FORM,
    .groups = INTRA_AND_INTER,
    .triggers = GAPS,
    .detect = detect_odd_bounds,
    .repair = shift,
};

const struct coll_fix reduce_type_bounds_fix = {
    .base = {.id = FIX_reduce_type_bounds},
    .rules = RULES(&large_operands, &overlapping_elements, &interleaved_elements, &wide_spans,
                   &odd_bounds),
};
