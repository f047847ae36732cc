/* SPDX-License-Identifier: BSD-3-Clause */
/* No elements, and some elements of an empty datatype, are the same signature. MPI_Bcast and the
 * other bindings test only the count, as do mca_coll_basic_gatherv_intra and its like, so one rank
 * skips a message that its peer sends or awaits.
 *
 * Where the bindings return early on a count of 0, every rank with an empty signature returns.
 * Elsewhere an empty block gets the count 0.
 *
 * Upstream: no report found; pull requests ompi#9644 and ompi#12198 mend gatherv, scatterv and
 * alltoallv. */
#include "coll_safebasic/lib/neighbors.h"
#include "coll_safebasic/lib/views.h"

static bool has_one_empty_type(const struct side *side)
{
    return side->used && !side->types && side->type->super.size == 0;
}

static bool is_empty(const struct side *side)
{
    return !side->used || has_one_empty_type(side) || (!side->counts && side->count == 0);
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

static bool has_empty_type(const struct call *call, const struct side *side)
{
    if (!side->used || !side->types)
        return has_one_empty_type(side);
    for (int i = 0; i < blocks_in(call, side); i++)
        if (side->types[i]->super.size == 0 && hotfix_count_at(side->counts, i) > 0)
            return true;
    return false;
}

static bool counts_empty_elements(const struct call *call, const struct side *side)
{
    if (!has_empty_type(call, side))
        return false;
    for (int i = 0; side->counts && i < blocks_in(call, side); i++)
        if (hotfix_count_at(side->counts, i) > 0)
            return true;
    return side->count > 0;
}

static enum diagnosis detect_empty_types(const struct call *call)
{
    if (!has_empty_type(call, &call->send) && !has_empty_type(call, &call->receive))
        return SOUND;
    bool has_peers = call->module->size > 1 || call->module->inter;
    return has_peers && (counts_empty_elements(call, &call->send) ||
                         counts_empty_elements(call, &call->receive))
               ? EXPOSED
               : PRECAUTION;
}

static enum diagnosis detect_empty_call(const struct call *call)
{
    if (!is_empty(&call->send) || !is_empty(&call->receive) || !bindings_return_early(call))
        return SOUND;
    enum diagnosis diagnosis = detect_empty_types(call);
    return diagnosis == SOUND ? ASSISTING : diagnosis;
}

static enum outcome return_early(struct repair *repair)
{
    (void)repair;
    return REPLACED;
}

static const struct coll_rule empty_calls = {
    .phase = EMPTY_BLOCKS,
    .kinds = UNIFORM | VECTORS | REDUCTIONS,
    .forms = EVERY_FORM,
    .groups = INTRA_AND_INTER,
    .triggers = EMPTY,
    .detect = detect_empty_call,
    .repair = return_early,
};

static void zero_counts_of(struct repair *repair, struct side *side)
{
    if (!has_empty_type(&repair->call, side))
        return;
    side->count = 0;
    side->type = safebasic_byte_type(&repair->plan);
    if (!side->counts)
        return;
    int blocks = blocks_in(&repair->call, side);
    hotfix_count_t *counts =
        safebasic_plan_allocate(&repair->plan, (size_t)blocks * sizeof *counts);
    if (!counts)
        return;
    for (int i = 0; i < blocks; i++)
        counts[i] =
            side->types && side->types[i]->super.size > 0 ? hotfix_count_at(side->counts, i) : 0;
    side->counts = hotfix_counts_of(counts);
}

static enum outcome zero_counts(struct repair *repair)
{
    zero_counts_of(repair, &repair->call.send);
    zero_counts_of(repair, &repair->call.receive);
    return PASSED_ON;
}

static const struct coll_rule empty_types = {
    .phase = EMPTY_BLOCKS,
    .kinds = UNIFORM | VECTORS,
    .forms = EVERY_FORM,
    .groups = INTRA_AND_INTER,
    .triggers = EMPTY,
    .detect = detect_empty_types,
    .repair = zero_counts,
};

/* The bindings return early if a rank has nothing to send or receive, so no empty message may be
 * sent to it or awaited. Only a distributed graph lets a rank do the one without the other. */
static enum diagnosis detect_empty_edges(const struct call *call)
{
    bool sends = block_bytes(&call->send) > 0, receives = block_bytes(&call->receive) > 0;
    if ((sends || receives) && !OMPI_COMM_IS_DIST_GRAPH(call->comm))
        return SOUND;
    const struct neighbors *neighbors = safebasic_neighbors(call);
    bool has_empty_edges = neighbors && ((!sends && neighbors->destination_count > 0) ||
                                         (!receives && neighbors->source_count > 0));
    return has_empty_edges ? EXPOSED : PRECAUTION;
}

/* The other ranks keep coll/basic's tags. */
static enum outcome skip_empty_edges(struct repair *repair)
{
    const struct call *call = &repair->call;
    if (larger_block_bytes(call) == 0)
        return REPLACED;
    return safebasic_exchange_with_neighbors(repair, call->kind == NEIGHBOR_ALLTOALL
                                                         ? MCA_COLL_BASE_TAG_ALLTOALL
                                                         : MCA_COLL_BASE_TAG_ALLGATHER);
}

static const struct coll_rule empty_edges = {
    .phase = ALGORITHM,
    .kinds = NEIGHBOR_UNIFORM,
    .forms = NOW,
    .groups = INTRA,
    .triggers = EMPTY,
    .detect = detect_empty_edges,
    .repair = skip_empty_edges,
};

const struct coll_fix coll_empty_signature_fix = {
    .base = {.id = FIX_coll_empty_signature},
    .rules = RULES(&empty_calls, &empty_types, &empty_edges),
};
