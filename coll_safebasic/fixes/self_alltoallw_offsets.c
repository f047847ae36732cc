/* SPDX-License-Identifier: BSD-3-Clause */
/* mca_coll_self_alltoallw_intra multiplies the displacements, which are in bytes, by the extent.
 *
 * The displacements move into the buffers' addresses.
 *
 * Upstream: no report found. */
#include "coll_safebasic/lib/descriptor.h"
#include "coll_safebasic/lib/stock.h"
#include "coll_safebasic/lib/stock_parameters.h"

static bool goes_to_self(const struct call *call)
{
    return safebasic_stock_serving(call) == STOCK_SELF;
}

static bool is_misplaced(const struct side *side)
{
    struct block block = block_of(side, 0);
    return hotfix_offset_at(side->offsets, 0) != 0 && extent_of(block.type) != 1 &&
           bytes_in(block) > 0;
}

static enum diagnosis detect_offsets(const struct call *call)
{
    if (call->in_place)
        return SOUND;
    return is_misplaced(&call->send) || is_misplaced(&call->receive) ? HIT : SOUND;
}

static void move_offset_into_buffer(struct side *side)
{
    static const int none[] = {0};
    side->buffer += hotfix_offset_at(side->offsets, 0);
    side->offsets = hotfix_offsets_of(none);
}

static enum outcome move_offsets(struct repair *repair)
{
    move_offset_into_buffer(&repair->call.send);
    move_offset_into_buffer(&repair->call.receive);
    return PASSED_ON;
}

static const char *why_idle(void)
{
    return safebasic_priority_of("self") < 0 ? "coll/self is not in use" : NULL;
}

static const struct coll_rule scaled_offsets = {
    .phase = LAYOUTS,
    .kinds = ONLY(ALLTOALLW),
    .forms = NOW,
    .groups = INTRA,
    .applies = goes_to_self,
    .triggers = ANY_CALL,
    .detect = detect_offsets,
    .repair = move_offsets,
};

const struct coll_fix self_alltoallw_offsets_fix = {
    .base = {.id = FIX_self_alltoallw_offsets},
    .rules = RULES(&scaled_offsets),
    .why_idle = why_idle,
};
