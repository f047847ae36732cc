/* SPDX-License-Identifier: BSD-3-Clause */
/* Stock lays out scratch memory for many blocks like the user's buffer, and sizes it as if extents
 * were positive. A type that is only sent may name a byte twice, and then cannot hold other data.
 */
#include "coll_safebasic/fixes/coll_mixed_types/rules.h"

#include "coll_safebasic/lib/data.h"
#include "coll_safebasic/lib/direct.h"
#include "coll_safebasic/lib/stock.h"
#include "coll_safebasic/lib/stock_layouts.h"
#include "coll_safebasic/lib/stock_parameters.h"
#include "coll_safebasic/lib/tags.h"
#include "coll_safebasic/lib/views.h"

/* The side with this rank's one block, and that with a block for each rank. */
#define SINGLE_SIDE(call) ((call)->kind == SCATTER ? &(call)->receive : &(call)->send)
#define SIDE_OF_MANY(call) \
    (is_kind(call, ONLY(SCATTER) | ONLY(SCATTERV)) ? &(call)->send : &(call)->receive)

/* A rank that relays blocks may have to pack its own, so large blocks are not relayed. The root's
 * link is their bottleneck either way. */
static enum diagnosis detect_large_relay(const struct call *call)
{
    return larger_block_bytes(call) > PIECE_BYTES ? ASSISTING : SOUND;
}

const struct coll_rule mixed_large_relays = {
    .phase = LAYOUTS,
    .kinds = ONLY(GATHER) | ONLY(SCATTER) | ONLY(ALLGATHER),
    .forms = NOW,
    .groups = INTRA_AND_INTER,
    .applies = safebasic_stock_relays,
    .triggers = LARGE,
    .detect = detect_large_relay,
    .repair = safebasic_send_directly,
};

static bool plainly_overlaps(const ompi_datatype_t *type)
{
    return (ptrdiff_t)type->super.size > type->super.true_ub - type->super.true_lb;
}

/* Whether the relay gets any blocks depends on the algorithm. */
static enum diagnosis detect_unfit_relay(const struct call *call)
{
    const struct side *side = SINGLE_SIDE(call);
    if (block_bytes(side) == 0 ||
        (call->kind == SCATTER ? fits_extent(side->type) : is_solid(side->type)))
        return SOUND;
    /* coll/inter allocates on every rank, and fails if the extent is negative. */
    if (!safebasic_stock_relays_through_this_rank(call))
        return extent_of(side->type) < 0 && goes_to_inter(call) ? EXPOSED : SOUND;
    return fits_extent(side->type) && !plainly_overlaps(side->type) ? PRECAUTION : EXPOSED;
}

static enum outcome pack_own_block(struct repair *repair)
{
    safebasic_view_as_bytes(repair, SINGLE_SIDE(&repair->call), safebasic_byte_type(&repair->plan));
    return PASSED_ON;
}

const struct coll_rule mixed_relayed_block = {
    .phase = LAYOUTS,
    .kinds = ONLY(GATHER) | ONLY(SCATTER) | ONLY(ALLGATHER),
    .forms = NOW,
    .groups = INTRA_AND_INTER,
    .applies = safebasic_stock_relays,
    .triggers = GAPS,
    .detect = detect_unfit_relay,
    .repair = pack_own_block,
};

static bool may_be_copied(const struct call *call)
{
    size_t bytes = block_bytes(SIDE_OF_MANY(call));
    return bytes > 0 && !(call->kind == ALLTOALL && call->in_place) &&
           safebasic_stock_copies_blocks(call, bytes);
}

static enum diagnosis detect_overlapping_blocks(const struct call *call)
{
    return may_be_copied(call) && !safebasic_elements_are_apart(all_blocks_of(call, &call->send))
               ? EXPOSED
               : SOUND;
}

static enum outcome pack_all_blocks(struct repair *repair)
{
    safebasic_view_as_bytes(repair, &repair->call.send, safebasic_byte_type(&repair->plan));
    return PASSED_ON;
}

const struct coll_rule mixed_overlapping_blocks = {
    .phase = LAYOUTS,
    .kinds = ONLY(SCATTER),
    .forms = NOW,
    .groups = INTRA,
    .triggers = BEYOND_EXTENT,
    .detect = detect_overlapping_blocks,
    .repair = pack_all_blocks,
};

static enum diagnosis detect_backward_blocks(const struct call *call)
{
    const struct side *side = SIDE_OF_MANY(call);
    return side->used && extent_of(side->type) < 0 && may_be_copied(call) ? EXPOSED : SOUND;
}

static enum outcome give_room(struct repair *repair)
{
    struct call *call = &repair->call;
    bool twins = call->kind == ALLTOALL && call->send.type == call->receive.type;
    safebasic_view_with_room(repair, SIDE_OF_MANY(call));
    if (twins)
        safebasic_view_with_room(repair, &call->send);
    return PASSED_ON;
}

const struct coll_rule mixed_backward_blocks = {
    .phase = LAYOUTS,
    .kinds = UNIFORM & ~ONLY(BCAST),
    .forms = NOW,
    .groups = INTRA,
    .triggers = BEYOND_EXTENT,
    .detect = detect_backward_blocks,
    .repair = give_room,
};

static bool han_copies_vectors(void)
{
    return safebasic_stock.facts.han_copies_vectors;
}

/* han's root copies blocks that have gaps or are out of order. An allgatherv may begin that way. */
static enum diagnosis detect_odd_vector(const struct call *call)
{
    const struct side *side = SIDE_OF_MANY(call);
    bool is_odd = side->used && (extent_of(side->type) < 0 || side->type->super.true_lb != 0);
    for (int peer = 0; is_odd && peer < call->module->size; peer++)
        if (bytes_in(block_of(side, peer)) > 0)
            return EXPOSED;
    return SOUND;
}

const struct coll_rule mixed_odd_vectors = {
    .phase = LAYOUTS,
    .kinds = ONLY(GATHERV) | ONLY(SCATTERV) | ONLY(ALLGATHERV),
    .forms = NOW,
    .groups = INTRA,
    .is_needed = han_copies_vectors,
    .applies = safebasic_stock_confuses_sides,
    .triggers = ANY_CALL,
    .detect = detect_odd_vector,
    .repair = give_room,
};

/* libnbc's a2aw_sched_linear takes a block whose span is not positive to be empty. */
static enum diagnosis of_block(const struct call *call, const struct side *side, int peer)
{
    struct block block = block_of(side, peer);
    if (bytes_in(block) == 0 || block.count == 1 || extent_of(block.type) >= 0)
        return SOUND;
    return span_of(block) <= 0 && peer != rank_in(call) && goes_to_libnbc(call) ? HIT : PRECAUTION;
}

static enum diagnosis detect_skipped_blocks(const struct call *call)
{
    enum diagnosis worst = SOUND;
    for (int peer = 0; !call->in_place && peer < call->module->size; peer++) {
        enum diagnosis sent = of_block(call, &call->send, peer);
        enum diagnosis received = of_block(call, &call->receive, peer);
        worst = sent > worst ? sent : worst;
        worst = received > worst ? received : worst;
    }
    return worst;
}

/* This rank sends and receives the messages that libnbc should have. */
static enum outcome exchange_all(struct repair *repair)
{
    const struct call *call = &repair->call;
    int tag = safebasic_take_tag(call, 0);
    for (int peer = 0; peer < call->module->size; peer++) {
        struct block out = block_of(&call->send, peer), in = block_of(&call->receive, peer);
        if (bytes_in(in) > 0)
            safebasic_plan_receive(&repair->plan, in, peer, tag, call->comm);
        if (bytes_in(out) > 0)
            safebasic_plan_send(&repair->plan, out, peer, tag, call->comm);
    }
    return REPLACED;
}

const struct coll_rule mixed_alltoallw = {
    .phase = LAYOUTS,
    .kinds = ONLY(ALLTOALLW),
    .forms = LATER,
    .groups = INTRA,
    .triggers = DERIVED_BLOCK,
    .detect = detect_skipped_blocks,
    .repair = exchange_all,
};
