/* SPDX-License-Identifier: BSD-3-Clause */
/* mca_coll_han_gather_intra, mca_coll_han_scatter_intra and their simple forms go between nodes
 * among the ranks that hold the root's place on their node, in rank order. But
 * mca_coll_han_topo_init numbers the nodes by their first ranks, and where the two orders differ,
 * whole nodes' blocks go to the wrong ranks. 6.0 mends those. But its mca_coll_han_gatherv_intra
 * and mca_coll_han_scatterv_intra take the first rank of an interleaved node for the node's number.
 *
 * 4.1's han also loses a gather unless each node's ranks are consecutive, and before 4.1.6 it
 * overruns the last segment of an allreduce.
 *
 * Such calls go to the module under han. To repair, the ranks agree on their placement with one
 * allgather. To observe, each asks the launcher's data.
 *
 * Upstream: ompi#14165 has the same cause, fixed on main by commit e36e0c25e7; ompi#11664 is the
 * gather of 4.1. */
#include "coll_safebasic/lib/chunks.h"
#include "coll_safebasic/lib/han.h"
#include "coll_safebasic/lib/stock.h"
#include "coll_safebasic/lib/stock_parameters.h"
#include "coll_safebasic/lib/views.h"

#define ROOTED_BLOCKS (ONLY(GATHER) | ONLY(SCATTER) | ONLY(GATHERV) | ONLY(SCATTERV))

static bool may_misplace(const struct call *call)
{
    return safebasic_goes_to_han(call) &&
           is_kind(call, VECTORS) == safebasic_stock.facts.han_misplaces_only_vectors;
}

/* All ranks answer alike. Those of a uniform call with a count of 0 may have returned in the
 * bindings. */
static bool is_at_risk(const struct call *call)
{
    return is_kind(call, VECTORS) ? call->root != 0 : larger_block_bytes(call) > 0;
}

static int learn_placement(const struct call *call)
{
    return is_at_risk(call) ? safebasic_agree_on_placement(call) : OMPI_SUCCESS;
}

static const struct coll_rule agreement = {
    .phase = FIRST,
    .kinds = ROOTED_BLOCKS,
    .forms = NOW,
    .groups = INTRA,
    .applies = may_misplace,
    .triggers = ANY_CALL,
    .learn = learn_placement,
};

static enum diagnosis detect_misplaced_blocks(const struct call *call)
{
    if (call->module->agreeing_on_placement)
        return ASSISTING;
    bool loses_interleaved = call->kind == GATHER && safebasic_stock.facts.han_reorders_backward;
    /* Rank 0 is the first on its node, so the usual root needs no lookups. */
    if ((call->root == 0 && !loses_interleaved) || !is_at_risk(call))
        return SOUND;
    const struct placement *placement = safebasic_placement(call);
    if (!placement)
        return EXPOSED;
    if (placement->out_of_order[call->root] || (loses_interleaved && placement->interleaved))
        return is_kind(call, VECTORS) ? EXPOSED : safebasic_fails_in_han(call);
    return SOUND;
}

static const struct coll_rule misplaced_blocks = {
    .phase = ALGORITHM,
    .kinds = ROOTED_BLOCKS,
    .forms = NOW,
    .groups = INTRA,
    .applies = may_misplace,
    .triggers = ANY_CALL,
    .detect = detect_misplaced_blocks,
    .repair = safebasic_bypass_han,
};

static bool gathers_in_tasks(const struct call *call)
{
    return safebasic_goes_to_han(call) && !*safebasic_stock.han_gathers_simply;
}

/* On interleaved nodes han's gather in tasks overwrites a block that the root gave in place. */
static enum diagnosis detect_lost_block(const struct call *call)
{
    if (call->stock.module != slot_below(call)->module || larger_block_bytes(call) == 0)
        return SOUND;
    const struct placement *placement = safebasic_placement(call);
    return !placement || placement->interleaved ? EXPOSED : SOUND;
}

/* han sends through scratch memory, so the root can name that block as its send buffer. */
static enum outcome send_own_block(struct repair *repair)
{
    struct call *call = &repair->call;
    struct block own = block_of(&call->receive, rank_in(call));
    call->send = (struct side){own.address, own.type, (hotfix_count_t)own.count, .used = true};
    call->in_place = false;
    return PASSED_ON;
}

static const struct coll_rule lost_block = {
    .phase = ALGORITHM,
    .kinds = ONLY(GATHER),
    .forms = NOW,
    .groups = INTRA,
    .applies = gathers_in_tasks,
    .triggers = IN_PLACE,
    .detect = detect_lost_block,
    .repair = send_own_block,
};

static bool overruns_segments(void)
{
    return safebasic_stock.facts.han_overruns_segments;
}

static enum diagnosis detect_overrun(const struct call *call)
{
    if (!safebasic_han_cuts_reduction(call))
        return SOUND;
    struct block data = block_of(&call->receive, 0);
    size_t segment = (size_t)*safebasic_stock.han_segment[ALLREDUCE];
    if (!ompi_op_is_commute(call->op))
        return PRECAUTION;
    if (segment % data.type->super.size != 0)
        return EXPOSED;
    if (bytes_in(data) % segment == 0 && !call->in_place)
        return PRECAUTION;
    /* Unlike the gather, this also runs on nodes that are not even. */
    return safebasic_fails_in_han(call) == HIT ? HIT : EXPOSED;
}

static const struct coll_rule last_segment = {
    .phase = ALGORITHM,
    .kinds = ONLY(ALLREDUCE),
    .forms = NOW,
    .groups = INTRA,
    .is_needed = overruns_segments,
    .applies = safebasic_goes_to_han,
    .triggers = ANY_CALL,
    .detect = detect_overrun,
    .repair = safebasic_bypass_han,
};

static bool reaches_han_indirectly(const struct call *call)
{
    return is_kind(call, call->module->hidden_han_kinds) && !safebasic_goes_to_han(call);
}

static enum outcome reduce_by_segments(struct repair *repair)
{
    size_t each =
        (size_t)*safebasic_stock.han_segment[ALLREDUCE] / repair->call.receive.type->super.size;
    return safebasic_reduce_in_parts(repair, each ? each : 1);
}

/* coll/cuda must still see the call, and passes it on to han. So each segment is a call. */
static const struct coll_rule last_segment_under_cuda = {
    .phase = COUNTS,
    .kinds = ONLY(ALLREDUCE),
    .forms = NOW,
    .groups = INTRA,
    .is_needed = overruns_segments,
    .applies = reaches_han_indirectly,
    .triggers = ANY_CALL,
    .detect = detect_overrun,
    .repair = reduce_by_segments,
};

static const char *why_idle(void)
{
    int han = safebasic_priority_of("han");
    return han < safebasic_priority_of("basic") || han < safebasic_priority_of("tuned") || han < 0
               ? "coll/han is not in use"
               : NULL;
}

const struct coll_fix han_rank_order_fix = {
    .base = {.id = FIX_han_rank_order},
    .rules =
        RULES(&agreement, &misplaced_blocks, &lost_block, &last_segment, &last_segment_under_cuda),
    .why_idle = why_idle,
};
