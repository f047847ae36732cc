/* SPDX-License-Identifier: BSD-3-Clause */
/* libnbc's a2av_sched_inplace and a2aw_sched_inplace leave out a wait along with an empty block,
 * and overwrite data that they are still sending. An idle rank also skips messages or a tag that
 * its peers count on. And NBC_IN_PLACE takes any call whose two buffers are equal to be in place.
 * Before 4.1.2, a blocking alltoallv or alltoallw in place overruns its scratch memory if a block's
 * data starts at another offset than the last block's, which may be empty. Commits 8ff0a098e5 and
 * 0524cfa334 ended that.
 *
 * The exchange here sends the same messages, so a rank that stock serves well stays with stock.
 *
 * Upstream: no report found. */
#include "coll_safebasic/lib/data.h"
#include "coll_safebasic/lib/descriptor.h"
#include "coll_safebasic/lib/stock.h"
#include "coll_safebasic/lib/stock_parameters.h"
#include "coll_safebasic/lib/tags.h"

static enum diagnosis detect_unsafe_exchange(const struct call *call)
{
    if (!call->in_place || (call->kind == ALLTOALL && bytes_in(block_of(&call->receive, 0)) == 0))
        return SOUND;
    for (int peer = 0; peer < call->module->size; peer++) {
        struct block block = block_of(&call->receive, peer);
        if ((bytes_in(block) == 0 && peer != rank_in(call)) || !fits_extent(block.type))
            return call->module->size > 1 ? EXPOSED : PRECAUTION;
    }
    return SOUND;
}

static size_t largest_block(const struct call *call)
{
    size_t largest = 0;
    for (int peer = 0; peer < call->module->size; peer++) {
        size_t bytes = peer == rank_in(call) ? 0 : bytes_in(block_of(&call->receive, peer));
        largest = bytes > largest ? bytes : largest;
    }
    return largest;
}

static void trade(struct repair *repair, int tag, struct block out, int to, int from)
{
    const struct call *call = &repair->call;
    int first = repair->plan.step_count;
    struct block in = block_of(&call->receive, from);
    if (bytes_in(in) > 0)
        safebasic_plan_receive(&repair->plan, in, from, tag, call->comm);
    if (bytes_in(out) > 0)
        safebasic_plan_send(&repair->plan, out, to, tag, call->comm);
    safebasic_plan_await(&repair->plan, first);
}

/* For each distance, one block is set aside, and its place takes the first that arrives. */
static enum outcome exchange_in_place(struct repair *repair)
{
    const struct call *call = &repair->call;
    int size = call->module->size, tag = safebasic_take_tag(call, 0);
    char *aside = safebasic_plan_allocate(&repair->plan, largest_block(call));
    for (int distance = 1; distance <= size / 2; distance++) {
        int ahead = (rank_in(call) + distance) % size;
        int behind = (rank_in(call) + size - distance) % size;
        struct block displaced = block_of(&call->receive, behind);
        safebasic_plan_pack(&repair->plan, displaced, aside);
        if (ahead != behind)
            trade(repair, tag, block_of(&call->receive, ahead), ahead, behind);
        trade(repair, tag, (struct block){aside, bytes_in(displaced), MPI_BYTE}, behind, ahead);
    }
    return REPLACED;
}

static const struct coll_rule uniform_in_place = {
    .phase = ALGORITHM,
    .kinds = ONLY(ALLTOALL),
    .forms = LATER,
    .groups = INTRA,
    .triggers = BEYOND_EXTENT,
    .detect = detect_unsafe_exchange,
    .repair = exchange_in_place,
};

static const struct coll_rule vectors_in_place = {
    .phase = ALGORITHM,
    .kinds = ALLTOALLS & VECTORS,
    .forms = LATER,
    .groups = INTRA,
    .triggers = IN_PLACE,
    .detect = detect_unsafe_exchange,
    .repair = exchange_in_place,
};

static bool has_one_gap(void)
{
    return safebasic_stock.facts.in_place_has_one_gap;
}

static bool goes_to_base_in_place(const struct call *call)
{
    return goes_to_basic(call) || goes_to_tuned(call);
}

static ptrdiff_t gap_of(struct block block)
{
    return bytes_in(block) > 0 ? block.type->super.true_lb : 0;
}

static enum diagnosis detect_unlike_blocks(const struct call *call)
{
    for (int peer = 0; call->in_place && peer < call->module->size; peer++) {
        struct block block = block_of(&call->receive, peer);
        if (gap_of(block) != gap_of(block_of(&call->receive, 0)) ||
            (bytes_in(block) > 0 && extent_of(block.type) < 0))
            return call->module->size > 1 ? EXPOSED : PRECAUTION;
    }
    return SOUND;
}

static enum outcome exchange_in_rank_order(struct repair *repair)
{
    const struct call *call = &repair->call;
    int tag = call->kind == ALLTOALLV ? MCA_COLL_BASE_TAG_ALLTOALLV : MCA_COLL_BASE_TAG_ALLTOALLW;
    char *aside = safebasic_plan_allocate(&repair->plan, largest_block(call));
    for (int peer = 0; peer < call->module->size; peer++) {
        struct block block = block_of(&call->receive, peer);
        if (peer == rank_in(call) || bytes_in(block) == 0)
            continue;
        safebasic_plan_pack(&repair->plan, block, aside);
        trade(repair, tag, (struct block){aside, bytes_in(block), MPI_BYTE}, peer, peer);
    }
    return REPLACED;
}

static const struct coll_rule basic_in_place = {
    .phase = ALGORITHM,
    .kinds = ALLTOALLS & VECTORS,
    .forms = NOW,
    .groups = INTRA,
    .is_needed = has_one_gap,
    .applies = goes_to_base_in_place,
    .triggers = IN_PLACE,
    .detect = detect_unlike_blocks,
    .repair = exchange_in_rank_order,
};

static bool is_idle(const struct call *call, const struct side *side)
{
    for (int peer = 0; peer < call->module->peers; peer++)
        if (bytes_in(block_of(side, peer)) > 0)
            return false;
    return true;
}

/* A rank with nothing to send, or nothing to receive, may pass any address for that. In place,
 * libnbc sends by the receive counts. */
static enum diagnosis detect_one_address(const struct call *call)
{
    if (call->in_place || !call->send.buffer)
        return SOUND;
    bool sends = !is_idle(call, &call->send), receives = !is_idle(call, &call->receive);
    if (sends && receives)
        return SOUND;
    if (call->module->inter || call->module->size == 1 || call->kind == ALLTOALL)
        return PRECAUTION;
    if (sends)
        return goes_to_libnbc(call) ? HIT : EXPOSED;
    return receives || safebasic_stock.facts.idle_alltoall_skips_tag ? EXPOSED : PRECAUTION;
}

static enum outcome tell_buffers_apart(struct repair *repair)
{
    struct call *call = &repair->call;
    (is_idle(call, &call->send) ? &call->send : &call->receive)->buffer = NULL;
    return PASSED_ON;
}

static const struct coll_rule one_address = {
    .phase = LAYOUTS,
    .kinds = ALLTOALLS,
    .forms = LATER,
    .groups = INTRA_AND_INTER,
    .triggers = ONE_ADDRESS,
    .detect = detect_one_address,
    .repair = tell_buffers_apart,
};

const struct coll_fix alltoall_in_place_fix = {
    .base = {.id = FIX_alltoall_in_place},
    .rules = RULES(&one_address, &uniform_in_place, &vectors_in_place, &basic_in_place),
};
