/* SPDX-License-Identifier: BSD-3-Clause */
/* Some algorithms apply the send arguments to the receive buffer, or the other way round. Both
 * sides then get one type. */
#include "coll_safebasic/fixes/coll_mixed_types/rules.h"

#include "coll_safebasic/lib/data.h"
#include "coll_safebasic/lib/han.h"
#include "coll_safebasic/lib/stock.h"
#include "coll_safebasic/lib/stock_layouts.h"
#include "coll_safebasic/lib/stock_parameters.h"
#include "coll_safebasic/lib/views.h"
#include "common/host/coll_nodes.h"

/* The diagnosis if stock reads one side's block as if it were the other's: a hit if their data
 * starts or ends in different places. */
static enum diagnosis if_confused(const struct call *call)
{
    struct block sent = block_of(&call->send, 0), received = block_of(&call->receive, 0);
    if (bytes_in(sent) == 0 || bytes_in(sent) != bytes_in(received))
        return PRECAUTION;
    if (extent_of(sent.type) < 0 || extent_of(received.type) < 0)
        return EXPOSED;
    if (sent.type->super.true_lb != received.type->super.true_lb ||
        span_of(sent) != span_of(received))
        return HIT;
    bool alike = is_in_one_piece(part_of(sent, 0, 2 * sent.count)) &&
                 is_in_one_piece(part_of(received, 0, 2 * received.count));
    return alike ? PRECAUTION : EXPOSED;
}

static bool bruck_confuses_sides(void)
{
    return safebasic_stock.facts.bruck_confuses_sides;
}

static bool may_take_bruck(const struct call *call)
{
    return safebasic_tuned_has_rules_file() || safebasic_stock_copies_blocks(call, 1);
}

static enum diagnosis detect_bruck(const struct call *call)
{
    size_t bytes = block_bytes(&call->receive);
    if (bytes == 0 || !safebasic_stock_copies_blocks(call, bytes))
        return SOUND;
    enum diagnosis diagnosis = if_confused(call);
    return diagnosis == HIT && !safebasic_takes_bruck(call, bytes) ? EXPOSED : diagnosis;
}

/* Bruck's algorithm reads all of the send buffer before it writes, so where the site has chosen
 * it, the receive buffer can stand in for that. tuned itself chooses it only for small blocks. */
static enum outcome give_bruck_one_layout(struct repair *repair)
{
    struct call *call = &repair->call;
    size_t bytes = block_bytes(&call->receive);
    if (!call->module->tuned || !safebasic_takes_bruck(call, bytes) ||
        block_bytes(&call->send) != bytes)
        return safebasic_view_both_as_bytes(repair);
    for (int peer = 0; peer < call->module->size; peer++)
        safebasic_plan_note(&repair->plan, safebasic_copy(block_of(&call->send, peer),
                                                          block_of(&call->receive, peer)));
    call->send = call->receive;
    return PASSED_ON;
}

const struct coll_rule mixed_bruck = {
    .phase = LAYOUTS,
    .kinds = ONLY(ALLTOALL),
    .forms = NOW,
    .groups = INTRA,
    .is_needed = bruck_confuses_sides,
    .applies = may_take_bruck,
    .triggers = TWO_TYPES,
    .detect = detect_bruck,
    .repair = give_bruck_one_layout,
};

/* In han the root of a gather reads its send buffer by the receive type, and the first rank on each
 * node of an allgather reads the node's blocks by the send type. */
static enum diagnosis detect_confused_sides(const struct call *call)
{
    if (larger_block_bytes(call) == 0)
        return SOUND;
    enum diagnosis diagnosis = if_confused(call);
    if (diagnosis == PRECAUTION || safebasic_stock_serving(call) != STOCK_HAN)
        return diagnosis == HIT ? EXPOSED : diagnosis;
    if (call->kind == ALLGATHER && hotfix_coll_first_on_node(call->comm) != rank_in(call))
        return PRECAUTION;
    if (call->kind == ALLGATHER && safebasic_stock.facts.han_allgather_varies)
        return EXPOSED;
    return diagnosis == HIT ? safebasic_fails_in_han(call) : diagnosis;
}

const struct coll_rule mixed_confused_sides = {
    .phase = LAYOUTS,
    .kinds = ONLY(GATHER) | ONLY(ALLGATHER),
    .forms = NOW,
    .groups = INTRA,
    .applies = safebasic_stock_confuses_sides,
    .triggers = TWO_TYPES,
    .detect = detect_confused_sides,
    .repair = safebasic_unify_sides,
};

static bool scatterv_confuses_sides(void)
{
    return safebasic_stock.facts.han_scatterv_confuses_sides;
}

/* han's root reads the receive type even in place, but only if it must reorder the blocks. */
static enum diagnosis detect_two_types_at_root(const struct call *call)
{
    return call->send.used && call->send.type != call->receive.type ? EXPOSED : SOUND;
}

static enum outcome scatter_in_place(struct repair *repair)
{
    struct call *call = &repair->call;
    if (!call->in_place) {
        struct block own = block_of(&call->send, rank_in(call)), room = block_of(&call->receive, 0);
        if (bytes_in(own) != bytes_in(room))
            return PASSED_ON;
        if (bytes_in(own) > 0)
            safebasic_plan_note(&repair->plan, safebasic_copy(own, room));
    }
    call->in_place = true;
    call->receive = (struct side){.buffer = MPI_IN_PLACE, .type = call->send.type};
    return PASSED_ON;
}

const struct coll_rule mixed_scatterv = {
    .phase = LAYOUTS,
    .kinds = ONLY(SCATTERV),
    .forms = NOW,
    .groups = INTRA,
    .is_needed = scatterv_confuses_sides,
    .applies = safebasic_stock_confuses_sides,
    .triggers = ANY_CALL,
    .detect = detect_two_types_at_root,
    .repair = scatter_in_place,
};

/* ompi_coll_tuned_allgatherv_intra_dec_fixed picks its algorithm from the receive counts times the
 * size of the send type. */
static enum diagnosis detect_wrong_total(const struct call *call)
{
    bool misjudges = call->send.type->super.size != call->receive.type->super.size;
    return misjudges && goes_to_tuned(call) && !call->module->forced[ALLGATHERV] ? EXPOSED
                                                                                 : PRECAUTION;
}

const struct coll_rule mixed_allgatherv = {
    .phase = LAYOUTS,
    .kinds = ONLY(ALLGATHERV),
    .forms = NOW,
    .groups = INTRA,
    .triggers = TWO_TYPES,
    .detect = detect_wrong_total,
    .repair = safebasic_unify_sides,
};
