/* SPDX-License-Identifier: BSD-3-Clause */
#include "coll_safebasic/lib/chunks.h"

#include "coll_safebasic/lib/tags.h"

enum {
    SMALLEST_CHUNK = 32 * 1024 /* bytes: below this, more messages cost more than they gain */
};

struct range {
    size_t first, end;
};

struct division {
    struct repair *repair;
    size_t total;
    int workers; /* in the local group */
    int local_tag;
    ompi_communicator_t *local;
};

static int workers_among(const struct call *call, size_t total, int group_size)
{
    size_t workers = total * call->receive.type->super.size / SMALLEST_CHUNK;
    workers = workers < total ? workers : total;
    if (workers >= (size_t)group_size)
        return group_size;
    return workers ? (int)workers : 1;
}

static struct range chunk_of(size_t total, int worker, int workers)
{
    size_t each = total / (size_t)workers, longer = total % (size_t)workers;
    size_t index = (size_t)worker, first = index * each + (index < longer ? index : longer);
    return (struct range){first, first + each + (index < longer)};
}

/* The part of `block`, which holds the elements `held`, that lies in `wanted`. */
static struct block overlap(struct block block, struct range held, struct range wanted)
{
    size_t first = held.first > wanted.first ? held.first : wanted.first;
    size_t end = held.end < wanted.end ? held.end : wanted.end;
    return first < end ? part_of(block, first - held.first, end - first) : part_of(block, 0, 0);
}

static struct range own_share(const struct call *call)
{
    size_t first = 0;
    for (int rank = 0; rank < rank_in(call); rank++)
        first += share_of(call, rank);
    return (struct range){first, first + share_of(call, rank_in(call))};
}

static struct block result_of(const struct call *call)
{
    return (struct block){call->receive.buffer, share_of(call, rank_in(call)), call->receive.type};
}

static void send_chunks(const struct division *division, int tag)
{
    const struct call *call = &division->repair->call;
    const struct side *input = call->in_place ? &call->receive : &call->send;
    struct block operand = {input->buffer, division->total, call->receive.type};
    int workers = workers_among(call, division->total, call->module->peers);
    for (int worker = 0; worker < workers; worker++) {
        struct range chunk = chunk_of(division->total, worker, workers);
        safebasic_plan_send(&division->repair->plan,
                            part_of(operand, chunk.first, chunk.end - chunk.first), worker, tag,
                            call->comm);
    }
}

static void hand_out(const struct division *division, struct block reduced, struct range chunk)
{
    const struct call *call = &division->repair->call;
    struct plan *plan = &division->repair->plan;
    struct range share = {0, 0};
    for (int rank = 0; rank < call->module->size; rank++) {
        share = (struct range){share.end, share.end + share_of(call, rank)};
        struct block piece = overlap(reduced, chunk, share);
        if (piece.count > 0 && rank == rank_in(call))
            safebasic_plan_copy(plan, piece.address, overlap(result_of(call), share, chunk));
        else if (piece.count > 0)
            safebasic_plan_send(plan, piece, rank, division->local_tag, division->local);
    }
}

static void collect_share(const struct division *division)
{
    const struct call *call = &division->repair->call;
    struct range share = own_share(call);
    for (int worker = 0; worker < division->workers; worker++) {
        struct block piece =
            overlap(result_of(call), share, chunk_of(division->total, worker, division->workers));
        if (piece.count > 0 && worker != rank_in(call))
            safebasic_plan_receive(&division->repair->plan, piece, worker, division->local_tag,
                                   division->local);
    }
}

enum outcome safebasic_reduce_in_chunks(struct repair *repair)
{
    const struct call *call = &repair->call;
    size_t total = operand_count(call);
    int tag = safebasic_take_tag(call, MCA_COLL_BASE_TAG_REDUCE_SCATTER);
    struct division division = {repair, total, workers_among(call, total, call->module->size),
                                safebasic_local_tag(call, tag),
                                call->module->inter ? hotfix_coll_local_comm(call->comm)
                                                    : call->comm};
    if (call->form != BLOCKING)
        safebasic_plan_hold_comm(&repair->plan, division.local);

    send_chunks(&division, tag);
    struct range chunk = {0, 0};
    struct block reduced = result_of(call);
    if (rank_in(call) < division.workers) {
        chunk = chunk_of(total, rank_in(call), division.workers);
        struct block areas[2] = {0};
        reduced = safebasic_plan_fold(&repair->plan, call, areas, chunk.end - chunk.first, tag);
    }
    if (call->in_place)
        safebasic_plan_await(&repair->plan, 0);
    collect_share(&division);
    hand_out(&division, reduced, chunk);
    return REPLACED;
}

bool safebasic_is_one_chunk(const struct call *call)
{
    return workers_among(call, operand_count(call), call->module->wider) == 1;
}

enum outcome safebasic_reduce_in_parts(struct repair *repair, size_t each)
{
    const struct call *call = &repair->call;
    struct block operand = block_of(&call->send, 0), result = block_of(&call->receive, 0);
    HOTFIX_ASSERT(each < result.count && repair->plan.step_count == 0);
    for (size_t done = 0; done < result.count; done += each) {
        struct call piece = *call;
        piece.send.count = piece.receive.count = (hotfix_count_t)at_most(result, done, each).count;
        if (call->send.used)
            piece.send.buffer = part_of(operand, done, 0).address;
        if (call->receive.used)
            piece.receive.buffer = part_of(result, done, 0).address;
        safebasic_plan_note(&repair->plan, repair->run_part(&piece));
    }
    return REPLACED;
}
