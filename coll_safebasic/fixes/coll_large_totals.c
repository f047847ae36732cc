/* SPDX-License-Identifier: BSD-3-Clause */
/* Stock multiplies a count by the number of ranks in an int, as mca_coll_inter_gather_inter and
 * coll/han do, and ompi_coll_base_reduce_scatter_intra_ring and its like add up the counts in one.
 *
 * A block with a large count becomes one element, and a reduce-scatter goes in chunks.
 *
 * Upstream: no report found; pull requests ompi#9616 and ompi#9942 mend coll/libnbc and coll/inter.
 */
#include "coll_safebasic/lib/chunks.h"
#include "coll_safebasic/lib/han.h"
#include "coll_safebasic/lib/stock.h"
#include "coll_safebasic/lib/views.h"

static size_t count_of(const struct side *side)
{
    return side->used ? (size_t)side->count : 0;
}

static enum diagnosis detect_large_count(const struct call *call)
{
    size_t sent = count_of(&call->send), received = count_of(&call->receive);
    size_t count = sent > received ? sent : received;
    if (is_safe_count(call, count))
        return SOUND;
    /* Some algorithms add a segment's length, too. */
    return count * count_multiplier(call) > INT_MAX - PIECE_BYTES ? EXPOSED : PRECAUTION;
}

static const struct coll_rule large_counts = {
    .phase = COUNTS,
    .kinds = UNIFORM,
    .forms = EVERY_FORM,
    .groups = INTRA_AND_INTER,
    .triggers = LARGE,
    .detect = detect_large_count,
    .repair = safebasic_view_as_single_elements,
};

/* mca_coll_han_scatter_intra_simple counts a node's share in bytes, whatever the type. */
static enum diagnosis detect_large_share(const struct call *call)
{
    bool overflows = larger_block_bytes(call) * count_multiplier(call) > INT_MAX;
    return overflows && safebasic_goes_to_han(call) ? EXPOSED : SOUND;
}

static const struct coll_rule han_scatter = {
    .phase = COUNTS,
    .kinds = ONLY(SCATTER),
    .forms = NOW,
    .groups = INTRA,
    .triggers = LARGE,
    .detect = detect_large_share,
    .repair = safebasic_bypass_han,
};

static enum diagnosis detect_large_sum(const struct call *call)
{
    if (operand_count(call) <= INT_MAX)
        return SOUND;
    if (call->module->inter)
        return EXPOSED;
    if (call->kind == REDUCE_SCATTER) {
        bool adds_in_int =
            sizeof(hotfix_count_t) == sizeof(int) && (goes_to_tuned(call) || goes_to_basic(call));
        return adds_in_int && call->module->size > 1 ? HIT : EXPOSED;
    }
    /* Within one group stock's block form copes, as long as the type has no gaps. */
    const ompi_datatype_t *type = call->receive.type;
    return !is_derived(type) && extent_of(type) == (ptrdiff_t)type->super.size ? SOUND : EXPOSED;
}

static const struct coll_rule large_sums = {
    .phase = ALGORITHM,
    .kinds = REDUCE_SCATTERS,
    .forms = NOW,
    .groups = INTRA_AND_INTER,
    .triggers = LARGE,
    .detect = detect_large_sum,
    .repair = safebasic_reduce_in_chunks,
};

const struct coll_fix coll_large_totals_fix = {
    .base = {.id = FIX_coll_large_totals},
    .rules = RULES(&large_counts, &han_scatter, &large_sums),
};
