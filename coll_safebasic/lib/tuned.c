/* SPDX-License-Identifier: BSD-3-Clause */
#include "coll_safebasic/lib/tuned.h"

#include "coll_safebasic/lib/chunks.h"
#include "coll_safebasic/lib/ordered_tree.h"
#include "coll_safebasic/lib/stock.h"
#include "coll_safebasic/lib/stock_parameters.h"

struct tuned_choice safebasic_tuned_choice(const safebasic_module_t *module, enum kind kind,
                                           size_t bytes)
{
    if (!module->tuned)
        return (struct tuned_choice){TUNED_BUILT_IN, false};
    const struct hotfix_tuned_steering *steering = hotfix_tuned_steering_of(module->tuned);
    if (!steering)
        return safebasic_tuned_has_rules_file()
                   ? (struct tuned_choice){TUNED_UNREADABLE, true}
                   : (struct tuned_choice){module->forced[kind], false};
    int forced = steering->forced[kind].algorithm;
    int ruled =
        steering->rules[kind] ? hotfix_tuned_algorithm_by_rule(steering->rules[kind], bytes) : 0;
    bool by_rule = ruled && (!forced || safebasic_stock.facts.rules_outrank_forced);
    return (struct tuned_choice){by_rule ? ruled : forced, by_rule};
}

/* These keep several ranks' operands in one array, and combine them from the last to the first. */
static bool stacks_operands(enum kind kind, int algorithm)
{
    return (kind == REDUCE && algorithm == HOTFIX_TUNED_REDUCE_KNOMIAL) ||
           (kind == ALLREDUCE && algorithm == HOTFIX_TUNED_ALLREDUCE_BY_ALLGATHER);
}

static enum diagnosis order_in(const struct call *call, enum kind kind, int algorithm)
{
    if (algorithm == TUNED_UNREADABLE || stacks_operands(kind, algorithm))
        return EXPOSED;
    if (kind == ALLREDUCE)
        return algorithm == HOTFIX_TUNED_ALLREDUCE_RING ||
                       algorithm == HOTFIX_TUNED_ALLREDUCE_SEGMENTED_RING
                   ? order_in_ring(call)
                   : SOUND;
    if (kind == REDUCE_SCATTER)
        return algorithm == HOTFIX_TUNED_REDUCE_SCATTER_HALVING ||
                       algorithm == HOTFIX_TUNED_REDUCE_SCATTER_RING
                   ? EXPOSED
                   : SOUND;
    if (algorithm < HOTFIX_TUNED_REDUCE_CHAIN || algorithm > HOTFIX_TUNED_REDUCE_BINOMIAL)
        return SOUND;
    /* These trees number the ranks from the root, whose operand ends up at one end. */
    return call->root > 0 && call->root < call->module->size - 1 ? HIT : EXPOSED;
}

/* An allreduce may be made of a reduce and a broadcast. We see that reduce as a call of its own,
 * except while han has its slots back; see lib/stock.c. */
static bool may_hide_a_reduce(const struct call *call, int algorithm)
{
    return call->kind == ALLREDUCE && is_kind(call, call->module->han_kinds) &&
           (algorithm == TUNED_BUILT_IN || algorithm == HOTFIX_TUNED_ALLREDUCE_BY_REDUCE);
}

static size_t operand_bytes(const struct call *call)
{
    return operand_count(call) * call->receive.type->super.size;
}

/* The choice for the collective that combines the operands, which goes to `kind`. */
static struct tuned_choice choice_for_combining(const struct call *call, enum kind *kind)
{
    size_t bytes = operand_bytes(call);
    struct tuned_choice own = safebasic_tuned_choice(call->module, call->kind, bytes);
    *kind = may_hide_a_reduce(call, own.algorithm) ? REDUCE : call->kind;
    return *kind == call->kind ? own : safebasic_tuned_choice(call->module, *kind, bytes);
}

bool safebasic_tuned_stacks_operands(const struct call *call)
{
    enum kind kind;
    int algorithm = choice_for_combining(call, &kind).algorithm;
    return stacks_operands(kind, algorithm);
}

enum diagnosis safebasic_tuned_reorders(const struct call *call, bool by_rule)
{
    enum kind kind;
    struct tuned_choice choice = choice_for_combining(call, &kind);
    if (operand_bytes(call) == 0 || choice.by_rule != by_rule)
        return SOUND;
    enum diagnosis diagnosis = order_in(call, kind, choice.algorithm);
    return diagnosis == HIT && !goes_to_tuned(call) ? EXPOSED : diagnosis;
}

enum outcome safebasic_let_tuned_decide(struct repair *repair)
{
    struct call *call = &repair->call;
    if (!hotfix_tuned_steering_of(call->module->tuned))
        return call->kind == REDUCE_SCATTER ? safebasic_reduce_in_chunks(repair)
                                            : safebasic_reduce_on_tree(repair);
    call->unsteered = true;
    return PASSED_ON;
}
