/* Each nonblocking or persistent collective takes the next tag from its communicator's counter.
 *
 * coll_tag_collisions: the counter runs through tags that Open MPI also uses to build
 * communicators, and under pml/ucx on into the user's. It is moved past the former, and wraps
 * before the latter.
 *
 * inter_idle_rank_tags: a rank at MPI_PROC_NULL may pass any count to a broadcast or reduction.
 * With 0 the bindings return early, and its counter falls behind for good. So these calls take
 * their tags from a sequence for each root, which only the ranks that take part keep. */
#include "coll_safebasic/fixes.h"

#include <stdlib.h>

static const struct {
    int highest, lowest;
} reserved[] = {
    {-50, -51},      /* MPI_Dist_graph_create, up to 5.0.10 */
    {-31078, -31080} /* context ids and intercommunicators, in 4.1 */
};

/* The negative tags that the pml can tell from the user's are shared: the counter has the upper
 * half, and our own tags the lower. Both stay clear of those near -2^30 that stock keeps. */
static unsigned tags_in_half(void)
{
    const unsigned most = 1U << 28, half = ((unsigned)mca_pml.pml_max_tag + 1) / 2;
    return half < most ? half : most;
}

static int lowest_counted_tag(void)
{
    return -(int)tags_in_half();
}

static int private_tag(unsigned number)
{
    return lowest_counted_tag() - (int)(number % tags_in_half());
}

void safebasic_set_tag_alarm(safebasic_module_t *module)
{
    module->tag_alarm = INT_MIN;
    if (!hotfix_in(module->fixes, FIX_coll_tag_collisions))
        return;
    module->tag_alarm = lowest_counted_tag();
    for (size_t i = 0; i < sizeof reserved / sizeof *reserved; i++)
        if (reserved[i].highest <= *module->next_tag && reserved[i].highest > module->tag_alarm)
            module->tag_alarm = reserved[i].highest;
}

enum outcome safebasic_fix_reserved_tags(struct repair *repair)
{
    safebasic_module_t *module = repair->call.module;
    int tag = *module->next_tag;
    if (tag > module->tag_alarm)
        return PASSED_ON;
    if (tag <= lowest_counted_tag())
        tag = reserved[0].highest;
    for (size_t i = 0; i < sizeof reserved / sizeof *reserved; i++)
        if (tag <= reserved[i].highest && tag >= reserved[i].lowest) {
            *module->next_tag = reserved[i].lowest - 1;
            hotfix_count(FIX_coll_tag_collisions);
        }
    safebasic_set_tag_alarm(module);
    return PASSED_ON;
}

int safebasic_take_tag(const struct call *call, int blocking_tag)
{
    if (call->form == BLOCKING)
        return blocking_tag;
    /* Atomic, because MPI_Comm_idup takes tags from whichever thread makes progress. */
    return __atomic_fetch_sub(call->module->next_tag, 1, __ATOMIC_RELAXED);
}

int safebasic_local_tag(const struct call *call, int tag)
{
    return call->form == BLOCKING ? tag : private_tag((unsigned)-tag);
}

enum outcome safebasic_fix_idle_rank_tags(struct repair *repair)
{
    const struct call *call = &repair->call;
    safebasic_module_t *module = call->module;
    if (call->root == MPI_PROC_NULL)
        return REPLACED;
    if (!module->rooted_calls)
        module->rooted_calls = calloc((size_t)module->peers + 1, sizeof *module->rooted_calls);
    if (!module->rooted_calls) {
        repair->plan.error = MPI_ERR_NO_MEM;
        return REPLACED;
    }
    if (call->root == MPI_ROOT && module->size > 1)
        hotfix_count(FIX_inter_idle_rank_tags);
    /* A broadcast from one process and a reduction to another send the same way between them, and
     * a persistent request outlives the sequence: each of the four has its own tags. */
    unsigned number = module->rooted_calls[call->root == MPI_ROOT ? module->peers : call->root]++;
    unsigned offset = 4 * number + 2 * (call->kind == REDUCE) + (call->form == PERSISTENT);
    repair->private_tag = private_tag(offset);
    return PASSED_ON;
}
