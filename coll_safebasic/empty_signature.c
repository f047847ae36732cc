/* coll_empty_signature: no elements, and some elements of an empty datatype, are the same
 * signature. Stock tests only the count, so one rank skips a message that its peer sends or awaits.
 *
 * Where the bindings return early on a count of 0, every rank with an empty signature returns.
 * Elsewhere an empty block gets the count 0. */
#include "coll_safebasic/fixes.h"
#include "coll_safebasic/views.h"

static bool is_hollow(const struct side *side)
{
    return side->used && !side->types && side->type->super.size == 0;
}

static bool is_empty(const struct side *side)
{
    return !side->used || is_hollow(side) || (!side->counts && side->count == 0);
}

static bool bindings_return_early(const struct call *call)
{
    /* A rank at MPI_PROC_NULL cannot tell, and stock has nothing for it to do but take a tag. */
    if (!call->send.used && !call->receive.used)
        return false;
    if (is_kind(call, REDUCTIONS))
        return true;
    if (call->form != BLOCKING)
        return call->form == NONBLOCKING && call->kind == BCAST;
    return is_kind(call, UNIFORM) || (call->kind == ALLGATHERV && !call->module->inter);
}

static bool has_hollow_type(const struct side *side, int blocks)
{
    for (int i = 0; i < blocks; i++)
        if (side->types[i]->super.size == 0 && side->counts[i] > 0)
            return true;
    return false;
}

static void zero_hollow_counts(struct repair *repair, struct side *side)
{
    int blocks = blocks_in(&repair->call, side);
    if (!(side->used && side->types ? has_hollow_type(side, blocks) : is_hollow(side)))
        return;
    hotfix_count(FIX_coll_empty_signature);
    side->count = 0;
    side->type = safebasic_byte_type(&repair->plan);
    if (!side->counts)
        return;
    int *counts = safebasic_plan_allocate(&repair->plan, (size_t)blocks * sizeof *counts);
    if (!counts)
        return;
    for (int i = 0; i < blocks; i++)
        counts[i] = side->types && side->types[i]->super.size > 0 ? side->counts[i] : 0;
    side->counts = counts;
}

enum outcome safebasic_fix_empty_signature(struct repair *repair)
{
    struct call *call = &repair->call;
    if (is_empty(&call->send) && is_empty(&call->receive) && bindings_return_early(call)) {
        if (is_hollow(&call->send) || is_hollow(&call->receive))
            hotfix_count(FIX_coll_empty_signature);
        return REPLACED;
    }
    zero_hollow_counts(repair, &call->send);
    zero_hollow_counts(repair, &call->receive);
    return PASSED_ON;
}
