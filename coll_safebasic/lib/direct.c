/* SPDX-License-Identifier: BSD-3-Clause */
#include "coll_safebasic/lib/direct.h"

#include "coll_safebasic/lib/views.h"
#include "common/host/type_copies.h"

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
        hotfix_commit(type);
    safebasic_plan_adopt(&repair->plan, type);
    return (struct block){side->buffer, 1, type};
}

static void plan_allgather(struct repair *repair, int tag)
{
    const struct call *call = &repair->call;
    HOTFIX_ASSERT(call->module->inter);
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
    HOTFIX_ASSERT(call->form == BLOCKING);
    if (is_kind(call, TO_ROOT | FROM_ROOT))
        plan_rooted(repair, is_kind(call, TO_ROOT) ? MCA_COLL_BASE_TAG_GATHERV
                                                   : MCA_COLL_BASE_TAG_SCATTERV);
    else
        plan_allgather(repair, MCA_COLL_BASE_TAG_ALLGATHERV);
    return REPLACED;
}
