/* SPDX-License-Identifier: BSD-3-Clause */
/* A rank at MPI_PROC_NULL may pass any count to a broadcast or a reduction. With 0, MPI_Ibcast and
 * MPI_Ireduce return before NBC_Schedule_request takes a tag, and that rank's counter falls behind
 * for good.
 *
 * So these calls take their tags from a sequence for each root, which only the ranks that take part
 * keep.
 *
 * Upstream: no report found. */
#include "coll_safebasic/lib/descriptor.h"
#include "coll_safebasic/lib/tags.h"

#include <stdlib.h>

/* An idle rank with a count of 0 never gets here, so the root speaks for it. */
static enum diagnosis detect_idle_ranks(const struct call *call)
{
    return call->root == MPI_ROOT && call->module->size > 1 ? EXPOSED : ASSISTING;
}

static enum outcome take_tag_of_root(struct repair *repair)
{
    struct call *call = &repair->call;
    safebasic_module_t *module = call->module;
    if (call->root == MPI_PROC_NULL)
        return REPLACED;
    if (!module->rooted_calls)
        module->rooted_calls = calloc((size_t)module->peers + 1, sizeof *module->rooted_calls);
    if (!module->rooted_calls) {
        safebasic_plan_note(&repair->plan, MPI_ERR_NO_MEM);
        return REPLACED;
    }
    /* A broadcast from one process and a reduction to another send the same way between them, and
     * a persistent request outlives the sequence: each of the four has its own tags. */
    unsigned number = module->rooted_calls[call->root == MPI_ROOT ? module->peers : call->root]++;
    unsigned offset = 4 * number + 2 * (call->kind == REDUCE) + (call->form == PERSISTENT);
    call->private_tag = hotfix_private_tag(offset);
    return PASSED_ON;
}

static const struct coll_rule skipped_tags = {
    .phase = COUNTS,
    .kinds = ONLY(BCAST) | ONLY(REDUCE),
    .forms = LATER,
    .groups = INTER,
    .triggers = ANY_CALL,
    .detect = detect_idle_ranks,
    .repair = take_tag_of_root,
};

const struct coll_fix inter_idle_rank_tags_fix = {
    .base = {.id = FIX_inter_idle_rank_tags},
    .rules = RULES(&skipped_tags),
};
