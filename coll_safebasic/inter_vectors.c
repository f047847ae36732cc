/* inter_vector_types: coll/inter's gatherv, scatterv and allgatherv pass a group's data through its
 * leader, which applies the others' counts to its own datatype, and adds them up in an int.
 *
 * Here each block goes straight to a process that knows its layout. That takes no more steps than
 * stock's linear pass through the leader, and saves its copy and its exchange of counts. */
#include "coll_safebasic/fixes.h"

static void send_block(struct repair *repair, int index, int peer, int tag)
{
    struct block block = block_of(&repair->call.send, index);
    if (bytes_in(block) > 0)
        safebasic_plan_send(&repair->plan, block, peer, tag, repair->call.comm);
}

static void receive_block(struct repair *repair, int index, int peer, int tag)
{
    struct block block = block_of(&repair->call.receive, index);
    if (bytes_in(block) > 0)
        safebasic_plan_receive(&repair->plan, block, peer, tag, repair->call.comm);
}

static void plan_rooted(struct repair *repair, int tag)
{
    const struct call *call = &repair->call;
    void (*move_block)(struct repair *, int, int, int) =
        call->send.used ? send_block : receive_block;
    if (call->root >= 0)
        move_block(repair, 0, call->root, tag);
    for (int peer = 0; call->root == MPI_ROOT && peer < call->module->peers; peer++)
        move_block(repair, peer, peer, tag);
}

/* The whole receive side as one element. */
static struct block all_blocks(struct repair *repair)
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

static void plan_allgatherv(struct repair *repair, int tag)
{
    const struct call *call = &repair->call;
    send_block(repair, 0, 0, tag);
    int receives = repair->plan.step_count;
    size_t bytes = 0;
    for (int peer = 0; peer < call->module->peers; peer++) {
        bytes += bytes_in(block_of(&call->receive, peer));
        if (rank_in(call) == 0)
            receive_block(repair, peer, peer, tag);
    }
    if (call->module->size == 1 || bytes == 0)
        return;
    safebasic_plan_await(&repair->plan, receives);
    safebasic_plan_broadcast(&repair->plan, all_blocks(repair), hotfix_coll_local_comm(call->comm));
}

enum outcome safebasic_fix_inter_vectors(struct repair *repair)
{
    const struct call *call = &repair->call;
    if (!call->module->over_inter)
        return PASSED_ON;
    hotfix_count(FIX_inter_vector_types);
    if (call->kind == ALLGATHERV)
        plan_allgatherv(repair, MCA_COLL_BASE_TAG_ALLGATHERV);
    else
        plan_rooted(repair,
                    call->kind == GATHERV ? MCA_COLL_BASE_TAG_GATHERV : MCA_COLL_BASE_TAG_SCATTERV);
    return REPLACED;
}
