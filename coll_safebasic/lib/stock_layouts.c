/* SPDX-License-Identifier: BSD-3-Clause */
#include "coll_safebasic/lib/stock_layouts.h"

#include "coll_safebasic/lib/stock.h"
#include "coll_safebasic/lib/stock_parameters.h"
#include "coll_safebasic/lib/tuned.h"

/* Of a blocking module that we do not know we expect the worst, which is han. */
static enum stock stock_of(const struct call *call)
{
    enum stock stock = safebasic_stock_serving(call);
    return stock == STOCK_OTHER && call->form == BLOCKING ? STOCK_HAN : stock;
}

/* Whether something other than tuned's own rules may choose the algorithm. */
static bool is_steered(const struct call *call)
{
    return call->module->forced[call->kind] || safebasic_tuned_has_rules_file();
}

bool safebasic_stock_may_cut(const struct call *call, size_t bytes)
{
    switch (stock_of(call)) {
    case STOCK_TUNED:
        if (call->kind != BCAST)
            return call->kind == GATHER && is_steered(call);
        return is_steered(call) || (call->module->size >= HOTFIX_TUNED_MANY_RANKS &&
                                    bytes >= HOTFIX_SMALLEST_CUT_BROADCAST);
    case STOCK_HAN:
    case STOCK_OTHER:
        return call->kind != ALLTOALL;
    default: /* for libnbc, see safebasic_libnbc_may_cut */
        return false;
    }
}

bool safebasic_stock_relays(const struct call *call)
{
    const int rooted = ONLY(GATHER) | ONLY(SCATTER);
    switch (stock_of(call)) {
    case STOCK_TUNED: /* on a binomial tree, every second rank makes room for others */
        return is_kind(call, rooted) && call->module->size > 2;
    case STOCK_HAN:
        return is_kind(call, rooted);
    case STOCK_INTER:
        return is_kind(call, rooted | ONLY(ALLGATHER));
    case STOCK_BASIC:
        return call->kind == ALLGATHER && call->module->inter;
    default:
        return false;
    }
}

bool safebasic_stock_relays_through_this_rank(const struct call *call)
{
    HOTFIX_ASSERT(safebasic_stock_relays(call));
    if (call->module->inter)
        return rank_in(call) == 0;
    int size = call->module->size, place = (rank_in(call) + size - call->root) % size;
    return place > 0 && (stock_of(call) == STOCK_HAN || place % 2 == 0);
}

static int chosen_alltoall(const struct call *call, size_t bytes)
{
    return safebasic_tuned_choice(call->module, ALLTOALL, bytes * (size_t)call->module->size)
        .algorithm;
}

bool safebasic_takes_bruck(const struct call *call, size_t bytes)
{
    int chosen = chosen_alltoall(call, bytes);
    return goes_to_tuned(call) &&
           (chosen == TUNED_BUILT_IN ? hotfix_tuned_always_takes_bruck(call->module->size, bytes)
                                     : chosen == HOTFIX_TUNED_ALLTOALL_BRUCK);
}

static bool may_take_bruck(const struct call *call, size_t bytes)
{
    int chosen = chosen_alltoall(call, bytes);
    /* For large buffers Bruck's is so poor a choice, and the repair so dear, that we take rules
     * which we cannot read not to name it. */
    if (chosen == TUNED_UNREADABLE)
        return bytes * (size_t)call->module->size <= PIECE_BYTES / 2;
    if (chosen != TUNED_BUILT_IN)
        return chosen == HOTFIX_TUNED_ALLTOALL_BRUCK;
    return call->module->size >= HOTFIX_TUNED_MANY_RANKS &&
           bytes <= HOTFIX_TUNED_LARGEST_BRUCK_BLOCK;
}

bool safebasic_stock_copies_blocks(const struct call *call, size_t bytes)
{
    enum stock stock = stock_of(call);
    if (stock != STOCK_TUNED)
        return stock == STOCK_HAN;
    if (call->kind == ALLTOALL)
        return may_take_bruck(call, bytes);
    return call->kind == ALLGATHER || call->root > 0;
}

bool safebasic_stock_confuses_sides(const struct call *call)
{
    enum stock stock = stock_of(call);
    return stock == STOCK_HAN ||
           (stock == STOCK_TUNED && call->kind == ALLGATHER && is_steered(call));
}

bool safebasic_stock_allots_extents(const struct call *call)
{
    bool han = call->module->han && call->form == BLOCKING &&
               is_kind(call, call->module->han_kinds | call->module->hidden_han_kinds);
    if (call->module->inter || call->form == PERSISTENT)
        return false;
    if (call->form == BLOCKING && call->module->tuned && safebasic_tuned_stacks_operands(call))
        return true;
    bool sm = *safebasic_stock.sm_priority > 0 && call->form == BLOCKING;
    if (call->kind == ALLREDUCE)
        return sm || (han && *safebasic_stock.han_allreduce_uses_adapt);
    return call->kind == REDUCE && (sm || han || *safebasic_stock.adapt_priority > 0);
}
