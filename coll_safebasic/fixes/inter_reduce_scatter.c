/* SPDX-License-Identifier: BSD-3-Clause */
/* On an intercommunicator stock reduces whole vectors in one leader. libnbc's
 * nbc_reduce_scatter_inter_init and nbc_reduce_scatter_block_inter_init then hand out the shares
 * over the local communicator, which MPI_Comm_free takes away at once, with a tag that belongs to
 * another communicator's sequence.
 *
 * Here every rank reduces a chunk; see lib/chunks.h.
 *
 * Upstream: no report found. */
#include "coll_safebasic/lib/chunks.h"

static bool has_more_than_leaders(const struct call *call)
{
    return call->module->wider > 1;
}

/* The blocking form is only slow, and needs much memory in the leader. */
static enum diagnosis detect_funnel(const struct call *call)
{
    if (operand_count(call) == 0 || (call->form == BLOCKING && safebasic_is_one_chunk(call)))
        return SOUND;
    return call->form != BLOCKING && call->module->size > 1 ? EXPOSED : PRECAUTION;
}

static const struct coll_rule through_the_leader = {
    .phase = ALGORITHM,
    .kinds = REDUCE_SCATTERS,
    .forms = EVERY_FORM,
    .groups = INTER,
    .applies = has_more_than_leaders,
    .triggers = ANY_CALL,
    .detect = detect_funnel,
    .repair = safebasic_reduce_in_chunks,
};

const struct coll_fix inter_reduce_scatter_fix = {
    .base = {.id = FIX_inter_reduce_scatter},
    .rules = RULES(&through_the_leader),
};
