/* SPDX-License-Identifier: BSD-3-Clause */
/* Works out a call's traits, which lib/descriptor.h describes. Every call pays for this. */
#ifndef SAFEBASIC_TRAITS_H
#define SAFEBASIC_TRAITS_H

#include "coll_safebasic/lib/data.h"
#include "coll_safebasic/lib/descriptor.h"
#include "coll_safebasic/lib/stock_parameters.h"

/* A branch that is not taken costs less than the arithmetic that compilers would put in its place.
 */
SPECIALISED int rarely(bool holds, int traits)
{
    if (OPAL_LIKELY(!holds))
        return 0;
    __asm__("" : "+r"(traits));
    return traits;
}

SPECIALISED int traits_of_size(size_t bytes, size_t largest)
{
    return OPAL_LIKELY(bytes - 1 < largest) ? 0 : rarely(true, bytes ? LARGE : EMPTY);
}

SPECIALISED int traits_of_gaps(const ompi_datatype_t *type)
{
    return rarely(true, fits_extent(type) ? GAPS : GAPS | BEYOND_EXTENT);
}

SPECIALISED int traits_of_typed_side(const struct call *call, const struct side *side)
{
    int traits = 0;
    for (int peer = 0; peer < call->module->peers; peer++) {
        traits |= rarely(is_derived(side->types[peer]), DERIVED_BLOCK);
        traits |= rarely(side->types[peer]->super.size == 0, EMPTY);
    }
    return traits;
}

SPECIALISED int traits_of_side(const struct call *call, const struct side *side)
{
    if (!side->used || is_kind(call, NEIGHBORS & ~NEIGHBOR_UNIFORM))
        return 0;
    if (call->kind == ALLTOALLW)
        return traits_of_typed_side(call, side);
    if (is_kind(call, VECTORS))
        return rarely(side->type->super.size == 0, EMPTY);
    size_t bytes = (size_t)side->count * side->type->super.size;
    if (is_kind(call, NEIGHBORS))
        return rarely(bytes == 0, EMPTY);
    if (call->kind != BCAST)
        return traits_of_size(bytes * count_multiplier(call), PIECE_BYTES) |
               (OPAL_LIKELY(is_solid(side->type)) ? 0 : traits_of_gaps(side->type));
    if (OPAL_LIKELY(bytes - 1 < HOTFIX_SMALLEST_CUT_BROADCAST - 1))
        return 0;
    bool is_long = bytes > 0 && (call->form == BLOCKING || safebasic_libnbc_may_cut());
    return traits_of_size(bytes, PIECE_BYTES) | (is_long ? LONG_BROADCAST : 0);
}

SPECIALISED int traits_of_reduction(const struct call *call)
{
    if (!call->send.used && !call->receive.used)
        return 0;
    const ompi_datatype_t *type = call->receive.type;
    int traits = traits_of_size(operand_count(call) * type->super.size, PIECE_BYTES / 2);
    if (OPAL_LIKELY(ompi_op_is_intrinsic(call->op)))
        return traits;
    traits |= rarely(!ompi_op_is_commute(call->op), NONCOMMUTATIVE);
    bool plain = !is_derived(type) || (is_solid(type) && type->super.lb == 0);
    return plain ? traits : traits | traits_of_gaps(type);
}

SPECIALISED int traits_in_place(const struct call *call)
{
    if (is_kind(call, REDUCTIONS | ONLY(ALLTOALLW)))
        return IN_PLACE;
    const struct side *ignored = is_kind(call, FROM_ROOT) ? &call->receive : &call->send;
    bool own_count =
        call->kind == ALLGATHER && ignored->count != 0 && ignored->count != call->receive.count;
    return IN_PLACE | rarely(!ignored->type || own_count, ODD_IGNORED);
}

SPECIALISED int traits_of(const struct call *call)
{
    const struct side *out = &call->send, *in = &call->receive;
    int traits = ANY_CALL;
    if (OPAL_UNLIKELY(call->in_place))
        traits |= rarely(true, traits_in_place(call));
    if (is_kind(call, REDUCTIONS))
        traits |= traits_of_reduction(call);
    else
        traits |= traits_of_side(call, out) | traits_of_side(call, in);
    if (is_kind(call, (UNIFORM & ~ONLY(BCAST)) | ONLY(ALLGATHERV)))
        traits |= rarely(out->used && in->used && out->type != in->type, TWO_TYPES);
    if (call->form == BLOCKING)
        return traits;
    traits |= rarely(*call->module->next_tag <= call->module->tag_alarm, TAG_ALARM);
    if (is_kind(call, ALLTOALLS))
        traits |= rarely(out->buffer == in->buffer, ONE_ADDRESS);
    if (is_kind(call, NEIGHBOR_ALLTOALLS))
        traits |= rarely(!call->module->neighbors_are_distinct, REPEATED_NEIGHBOR);
    return traits;
}

#endif
