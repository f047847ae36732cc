/* A site or a job may force one of tuned's or libnbc's reduction algorithms. Some of them reorder
 * the operands, and ompi_coll_tuned_reduce_intra_do_this, nbc_reduce_init and their like then use
 * them even if the operation does not commute.
 *
 * Such a call is reduced here, on a binomial tree that keeps the ranks in order.
 *
 * Upstream: ompi#7765 and ompi#8010. */
#include "coll_safebasic/lib/chunks.h"
#include "coll_safebasic/lib/stock.h"
#include "coll_safebasic/lib/stock_parameters.h"
#include "coll_safebasic/lib/tags.h"

static bool has_several_ranks(const struct call *call)
{
    return call->module->size > 1;
}

/* A ring starts each block at another rank. tuned's leaves short vectors to another algorithm. */
static enum diagnosis in_ring(const struct call *call)
{
    if (call->receive.count >= call->module->size)
        return HIT;
    return call->form == BLOCKING ? PRECAUTION : EXPOSED;
}

static enum diagnosis in_tuned(const struct call *call, int algorithm)
{
    if (call->kind == ALLREDUCE)
        return algorithm == HOTFIX_TUNED_ALLREDUCE_RING ||
                       algorithm == HOTFIX_TUNED_ALLREDUCE_SEGMENTED_RING
                   ? in_ring(call)
                   : SOUND;
    if (call->kind == REDUCE_SCATTER)
        return algorithm == HOTFIX_TUNED_REDUCE_SCATTER_HALVING ||
                       algorithm == HOTFIX_TUNED_REDUCE_SCATTER_RING
                   ? EXPOSED
                   : SOUND;
    if (algorithm < HOTFIX_TUNED_REDUCE_CHAIN || algorithm > HOTFIX_TUNED_REDUCE_BINOMIAL)
        return SOUND;
    /* These trees number the ranks from the root, whose operand ends up at one end. */
    return call->root > 0 && call->root < call->module->size - 1 ? HIT : EXPOSED;
}

static enum diagnosis in_libnbc(const struct call *call, int algorithm)
{
    int reordering =
        call->kind == REDUCE ? HOTFIX_LIBNBC_REDUCE_CHAIN : HOTFIX_LIBNBC_ALLREDUCE_RING;
    if (algorithm != reordering && algorithm != HOTFIX_LIBNBC_RABENSEIFNER)
        return SOUND;
    if (call->kind == ALLREDUCE)
        return in_ring(call);
    /* The chain puts the root's operand first, or last if it is in place. */
    if (call->root == 0)
        return call->in_place ? HIT : PRECAUTION;
    return call->root < call->module->size - 1 ? HIT : EXPOSED;
}

static enum diagnosis detect_reordering(const struct call *call)
{
    bool blocks = call->form == BLOCKING;
    enum diagnosis diagnosis = blocks
                                   ? in_tuned(call, call->module->forced[call->kind])
                                   : in_libnbc(call, *safebasic_stock.libnbc_algorithm[call->kind]);
    if (diagnosis < EXPOSED)
        return diagnosis;
    if (operand_count(call) * call->receive.type->super.size == 0)
        return PRECAUTION;
    bool is_used =
        blocks ? goes_to_tuned(call) && !safebasic_tuned_has_rules_file() : goes_to_libnbc(call);
    return is_used ? diagnosis : EXPOSED;
}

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

static enum outcome reduce_on_tree(struct repair *repair)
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

static const struct coll_rule reductions = {
    .phase = ALGORITHM,
    .kinds = ONLY(REDUCE) | ONLY(ALLREDUCE),
    .forms = EVERY_FORM,
    .groups = INTRA,
    .applies = has_several_ranks,
    .triggers = NONCOMMUTATIVE,
    .detect = detect_reordering,
    .repair = reduce_on_tree,
};

static const struct coll_rule reduce_scatter = {
    .phase = ALGORITHM,
    .kinds = ONLY(REDUCE_SCATTER),
    .forms = NOW,
    .groups = INTRA,
    .applies = has_several_ranks,
    .triggers = NONCOMMUTATIVE,
    .detect = detect_reordering,
    .repair = safebasic_reduce_in_chunks,
};

const struct coll_fix forced_reduce_order_fix = {
    .fix = {.id = FIX_forced_reduce_order},
    .rules = RULES(&reductions, &reduce_scatter),
};
