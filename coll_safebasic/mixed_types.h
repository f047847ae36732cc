/* The part of coll_mixed_types (see mixed_types.c) that the short path needs. */
#ifndef SAFEBASIC_MIXED_TYPES_H
#define SAFEBASIC_MIXED_TYPES_H

#include "coll_safebasic/call.h"

/* Stock multiplies counts by group sizes, and adds segment sizes to them, all in ints. */
enum {
    LARGEST_SAFE_TOTAL = 1 << 30
};

SPECIALISED size_t count_multiplier(const struct call *call)
{
    return call->kind == BCAST ? 1 : (size_t)call->module->wider;
}

/* Whether blocks of this size can be counted in bytes. */
SPECIALISED bool bytes_fit_counts(const struct call *call, size_t bytes)
{
    return bytes <= LARGEST_SAFE_TOTAL && bytes * count_multiplier(call) <= LARGEST_SAFE_TOTAL;
}

SPECIALISED void view_solid_side_as_bytes(struct side *side)
{
    if (!side->used)
        return;
    if (OPAL_UNLIKELY(is_derived(side->type)))
        hotfix_count(FIX_coll_mixed_types);
    side->count *= (int)side->type->super.size;
    side->type = MPI_BYTE;
}

SPECIALISED void view_solid_sides_as_bytes(struct call *call)
{
    view_solid_side_as_bytes(&call->send);
    view_solid_side_as_bytes(&call->receive);
}

#endif
