/* SPDX-License-Identifier: BSD-3-Clause */
#include "coll_safebasic/lib/ordered_tree.h"

#include "coll_safebasic/lib/tags.h"

/* The distance to a rank's parent. Its children lie above it, at each lesser power of two. */
static int reach_of(const struct call *call)
{
    int reach = 1;
    while (reach < call->module->size && !(rank_in(call) & reach))
        reach *= 2;
    return reach;
}

/* Returns the result for the ranks of this subtree. The first and longest piece makes `areas`. */
static struct block reduce_subtree(struct repair *repair, struct block operand,
                                   struct block areas[2], int tag)
{
    const struct call *call = &repair->call;
    struct plan *plan = &repair->plan;
    int rank = rank_in(call), reach = reach_of(call), size = call->module->size;
    if (reach == 1 || rank + 1 == size)
        return operand;

    /* The user's memory may be on a GPU, where no operation can read it. */
    for (int i = 0; i < 2 && !areas[1].type; i++)
        areas[i] = safebasic_plan_scratch(plan, operand.count, operand.type);
    struct block held = part_of(areas[0], 0, operand.count);
    struct block spare = part_of(areas[1], 0, operand.count);
    safebasic_plan_copy(plan, operand.address, held);
    for (int distance = 1; distance < reach && rank + distance < size; distance *= 2) {
        struct block next = spare;
        safebasic_plan_receive(plan, next, rank + distance, tag, call->comm);
        safebasic_plan_await_last(plan);
        safebasic_plan_combine(plan, call->op, held.address, next);
        spare = held;
        held = next;
    }
    return held;
}

static void spread(struct repair *repair, struct block result, int tag)
{
    const struct call *call = &repair->call;
    int rank = rank_in(call), reach = reach_of(call);
    if (rank > 0) {
        safebasic_plan_receive(&repair->plan, result, rank - reach, tag, call->comm);
        safebasic_plan_await_last(&repair->plan);
    }
    for (int distance = reach / 2; distance > 0; distance /= 2)
        if (rank + distance < call->module->size)
            safebasic_plan_send(&repair->plan, result, rank + distance, tag, call->comm);
}

static void reduce_piece(struct repair *repair, struct block operand, struct block result,
                         struct block areas[2], int tag)
{
    const struct call *call = &repair->call;
    struct plan *plan = &repair->plan;
    int rank = rank_in(call);
    struct block held = reduce_subtree(repair, operand, areas, tag);
    if (rank > 0)
        safebasic_plan_send(plan, held, rank - reach_of(call), tag, call->comm);
    else if (call->receive.used)
        safebasic_plan_copy(plan, held.address, result);
    else
        safebasic_plan_send(plan, held, call->root, tag, call->comm);
    safebasic_plan_await_last(plan);
    if (call->kind == ALLREDUCE) {
        spread(repair, result, tag);
    } else if (rank > 0 && call->receive.used) {
        safebasic_plan_receive(plan, result, 0, tag, call->comm);
        safebasic_plan_await_last(plan);
    }
}

enum outcome safebasic_reduce_on_tree(struct repair *repair)
{
    const struct call *call = &repair->call;
    int tag = safebasic_take_tag(call, MCA_COLL_BASE_TAG_REDUCE);
    struct block operand = block_of(call->in_place ? &call->receive : &call->send, 0);
    struct block result = block_of(&call->receive, 0), areas[2] = {0};
    size_t piece = elements_in_half_piece(operand.type);
    for (size_t done = 0; done < operand.count; done += piece)
        reduce_piece(repair, at_most(operand, done, piece), at_most(result, done, piece), areas,
                     tag);
    return REPLACED;
}
