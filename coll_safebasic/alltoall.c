/* alltoall_in_place: libnbc's in-place exchange leaves out a wait along with an empty block, and
 * overwrites data that it is still sending. An idle rank also skips messages or a tag that its
 * peers count on. And it takes any call whose two buffers are equal to be in place.
 *
 * The exchange here sends the same messages, so a rank that stock serves well stays with stock.
 *
 * self_alltoallw_offsets: coll/self multiplies alltoallw's byte offsets by the extent. */
#include "coll_safebasic/data.h"
#include "coll_safebasic/fixes.h"

static bool libnbc_copes(const struct call *call)
{
    for (int peer = 0; peer < call->module->size; peer++) {
        struct block block = block_of(&call->receive, peer);
        bool empty = bytes_in(block) == 0 && call->kind != ALLTOALL;
        if ((empty && peer != rank_in(call)) || !fits_extent(block.type))
            return false;
    }
    return true;
}

static size_t largest_block(const struct call *call)
{
    size_t largest = 0;
    for (int peer = 0; peer < call->module->size; peer++) {
        size_t bytes = peer == rank_in(call) ? 0 : bytes_in(block_of(&call->receive, peer));
        largest = bytes > largest ? bytes : largest;
    }
    return largest;
}

static void post(struct repair *repair, int tag, struct block out, int to, int from)
{
    const struct call *call = &repair->call;
    struct block in = block_of(&call->receive, from);
    if (bytes_in(in) > 0)
        safebasic_plan_receive(&repair->plan, in, from, tag, call->comm);
    if (bytes_in(out) > 0)
        safebasic_plan_send(&repair->plan, out, to, tag, call->comm);
}

static void trade(struct repair *repair, int tag, struct block out, int to, int from)
{
    int first = repair->plan.step_count;
    post(repair, tag, out, to, from);
    safebasic_plan_await(&repair->plan, first);
}

/* For each distance, one block is set aside, and its place takes the first that arrives. */
static void exchange_in_place(struct repair *repair)
{
    const struct call *call = &repair->call;
    int size = call->module->size, tag = safebasic_take_tag(call, 0);
    char *aside = safebasic_plan_allocate(&repair->plan, largest_block(call));
    for (int distance = 1; distance <= size / 2; distance++) {
        int ahead = (rank_in(call) + distance) % size;
        int behind = (rank_in(call) + size - distance) % size;
        struct block displaced = block_of(&call->receive, behind);
        safebasic_plan_pack(&repair->plan, displaced, aside);
        if (ahead != behind)
            trade(repair, tag, block_of(&call->receive, ahead), ahead, behind);
        trade(repair, tag, (struct block){aside, bytes_in(displaced), MPI_BYTE}, behind, ahead);
    }
}

static bool is_idle(const struct call *call, const struct side *side)
{
    for (int peer = 0; peer < call->module->peers; peer++)
        if (bytes_in(block_of(side, peer)) > 0)
            return false;
    return true;
}

/* A rank with nothing to send, or nothing to receive, may pass any address for that. */
static void tell_buffers_apart(struct call *call)
{
    if (!call->send.buffer || call->send.buffer != call->receive.buffer)
        return;
    if (is_idle(call, &call->send))
        call->send.buffer = NULL;
    else if (is_idle(call, &call->receive))
        call->receive.buffer = NULL;
    else
        return;
    hotfix_count(FIX_alltoall_in_place);
}

enum outcome safebasic_fix_alltoall_in_place(struct repair *repair)
{
    struct call *call = &repair->call;
    if (!call->in_place) {
        tell_buffers_apart(call);
        return PASSED_ON;
    }
    if (call->kind == ALLTOALL && bytes_in(block_of(&call->receive, 0)) == 0)
        return PASSED_ON;
    if (libnbc_copes(call))
        return PASSED_ON;
    hotfix_count(FIX_alltoall_in_place);
    exchange_in_place(repair);
    return REPLACED;
}

static bool runs_backward(const struct side *side, int peer)
{
    struct block block = block_of(side, peer);
    return bytes_in(block) > 0 && block.count > 1 && extent_of(block.type) < 0;
}

/* coll_mixed_types: libnbc's alltoallw takes a block with a negative extent to be empty. A rank
 * that has one sends and receives the messages that libnbc should have. */
enum outcome safebasic_fix_backward_blocks(struct repair *repair)
{
    const struct call *call = &repair->call;
    int size = call->module->size, peer = 0;
    if (call->in_place)
        return PASSED_ON;
    while (peer < size && !runs_backward(&call->send, peer) && !runs_backward(&call->receive, peer))
        peer++;
    if (peer == size)
        return PASSED_ON;
    hotfix_count(FIX_coll_mixed_types);
    int tag = safebasic_take_tag(call, 0);
    for (peer = 0; peer < size; peer++)
        post(repair, tag, block_of(&call->send, peer), peer, peer);
    return REPLACED;
}

static void move_offset_into_buffer(struct side *side)
{
    static const int none[] = {0};
    side->buffer += side->offsets[0];
    side->offsets = none;
}

enum outcome safebasic_fix_self_alltoallw(struct repair *repair)
{
    struct call *call = &repair->call;
    if (call->module->size > 1 || call->in_place ||
        (call->send.offsets[0] == 0 && call->receive.offsets[0] == 0))
        return PASSED_ON;
    hotfix_count(FIX_self_alltoallw_offsets);
    move_offset_into_buffer(&call->send);
    move_offset_into_buffer(&call->receive);
    return PASSED_ON;
}
