/* Collectives in which each block goes straight to a process that knows its layout.
 *
 * inter_vector_types: coll/inter's gatherv, scatterv and allgatherv pass a group's data through its
 * leader, which applies the others' counts to its own datatype, and adds them up in an int. Going
 * straight takes no more steps than that linear pass, and saves a copy and an exchange of counts.
 *
 * coll_mixed_types: a rank that relays blocks may have to pack its own, so large blocks are not
 * relayed. The root's link is their bottleneck either way. */
#include "coll_safebasic/fixes.h"
#include "coll_safebasic/views.h"

enum {
    LARGE_BLOCKS_AT_ONCE = 16
};

static void move_block(struct repair *repair, const struct side *side, int index, int peer, int tag)
{
    struct block block = block_of(side, index);
    if (bytes_in(block) == 0)
        return;
    if (side == &repair->call.send)
        safebasic_plan_send(&repair->plan, block, peer, tag, repair->call.comm);
    else
        safebasic_plan_receive(&repair->plan, block, peer, tag, repair->call.comm);
}

static void move_blocks(struct repair *repair, const struct side *side, int tag)
{
    const struct call *call = &repair->call;
    struct plan *plan = &repair->plan;
    int first = plan->step_count;
    for (int peer = 0; peer < call->module->peers; peer++) {
        if (!call->in_place || peer != rank_in(call))
            move_block(repair, side, peer, peer, tag);
        if (is_kind(call, UNIFORM) && plan->step_count - first == LARGE_BLOCKS_AT_ONCE) {
            safebasic_plan_await(plan, first);
            first = plan->step_count;
        }
    }
}

static void plan_rooted(struct repair *repair, int tag)
{
    const struct call *call = &repair->call;
    bool gathers = is_kind(call, TO_ROOT);
    const struct side *single = gathers ? &call->send : &call->receive;
    const struct side *many = gathers ? &call->receive : &call->send;
    if (single->used)
        move_block(repair, single, 0, call->root, tag);
    if (many->used)
        move_blocks(repair, many, tag);
}

/* The whole receive side as one element. */
static struct block all_received(struct repair *repair)
{
    const struct side *side = &repair->call.receive;
    ompi_datatype_t *type = NULL;
    ompi_datatype_create_indexed(repair->call.module->peers, side->counts, side->offsets,
                                 side->type, &type);
    if (type)
        opal_datatype_commit(&type->super);
    safebasic_plan_adopt(&repair->plan, type);
    return (struct block){side->buffer, 1, type};
}

/* Between two groups. */
static void plan_allgather(struct repair *repair, int tag)
{
    const struct call *call = &repair->call;
    move_block(repair, &call->send, 0, 0, tag);
    int receives = repair->plan.step_count;
    if (rank_in(call) == 0)
        move_blocks(repair, &call->receive, tag);
    size_t bytes = 0;
    for (int peer = 0; peer < call->module->peers; peer++)
        bytes += bytes_in(block_of(&call->receive, peer));
    if (call->module->size == 1 || bytes == 0)
        return;
    safebasic_plan_await(&repair->plan, receives);
    safebasic_plan_broadcast(&repair->plan,
                             call->kind == ALLGATHERV ? all_received(repair)
                                                      : all_blocks_of(call, &call->receive),
                             hotfix_coll_local_comm(call->comm));
}

enum outcome safebasic_send_directly(struct repair *repair)
{
    const struct call *call = &repair->call;
    if (is_kind(call, TO_ROOT | FROM_ROOT))
        plan_rooted(repair, is_kind(call, TO_ROOT) ? MCA_COLL_BASE_TAG_GATHERV
                                                   : MCA_COLL_BASE_TAG_SCATTERV);
    else
        plan_allgather(repair, MCA_COLL_BASE_TAG_ALLGATHERV);
    return REPLACED;
}

enum outcome safebasic_fix_inter_vectors(struct repair *repair)
{
    if (!repair->call.module->over_inter)
        return PASSED_ON;
    hotfix_count(FIX_inter_vector_types);
    return safebasic_send_directly(repair);
}
