#include "coll_safebasic/stock_layouts.h"

#include "coll_safebasic/stock.h"
#include "coll_safebasic/stock_parameters.h"

/* Where tuned's own rules cut broadcasts and use Bruck's all-to-all, from 4.1.0 to 5.0. */
enum {
    MANY_RANKS = 16,
    SMALLEST_CUT_BROADCAST = 16 * 1024,
    LARGEST_BRUCK_BLOCK = 2048,
    BRUCK = 3 /* the algorithm's number */
};

/* Of a module that we cannot see through we expect the worst, which is han. */
static enum stock stock_of(const struct call *call)
{
    if (call->form != BLOCKING)
        return safebasic_stock_of(slot_below(call)->module);
    enum stock stock =
        safebasic_stock_of(safebasic_past_sync(call->module, call->comm, call->kind).module);
    return stock == STOCK_OTHER ? STOCK_HAN : stock;
}

static bool has_rules_file(void)
{
    return *safebasic_stock.tuned_has_rules && *safebasic_stock.tuned_rules_file;
}

/* Whether something other than tuned's own rules may choose the algorithm. */
static bool is_steered(const struct call *call)
{
    return call->module->forced[call->kind] || has_rules_file();
}

bool safebasic_stock_may_cut(const struct call *call, size_t bytes)
{
    switch (stock_of(call)) {
    case STOCK_TUNED:
        if (call->kind != BCAST)
            return call->kind == GATHER && is_steered(call);
        return is_steered(call) ||
               (call->module->size >= MANY_RANKS && bytes >= SMALLEST_CUT_BROADCAST);
    case STOCK_LIBNBC:
        return call->kind == BCAST && !call->module->inter &&
               (*safebasic_stock.libnbc_algorithm[BCAST] || !*safebasic_stock.ibcast_ignores_size);
    case STOCK_HAN:
    case STOCK_OTHER:
        return true;
    default:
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
    if (!safebasic_stock_relays(call))
        return false;
    if (call->module->inter)
        return rank_in(call) == 0;
    int size = call->module->size, place = (rank_in(call) + size - call->root) % size;
    return place > 0 && (stock_of(call) == STOCK_HAN || place % 2 == 0);
}

bool safebasic_bruck_is_forced(const struct call *call)
{
    return call->module->forced[ALLTOALL] == BRUCK && !has_rules_file();
}

static bool may_take_bruck(const struct call *call, size_t bytes)
{
    if (call->in_place)
        return false;
    /* We do not read a rules file. For large buffers Bruck's is so poor a choice, and the repair so
     * dear, that we take the file not to name it. */
    if (has_rules_file() && bytes * (size_t)call->module->size <= PIECE_BYTES / 2)
        return true;
    if (call->module->forced[ALLTOALL])
        return call->module->forced[ALLTOALL] == BRUCK;
    return call->module->size >= MANY_RANKS && bytes <= LARGEST_BRUCK_BLOCK;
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
    bool sm = *safebasic_stock.sm_priority > 0 && call->form == BLOCKING;
    if (call->kind == ALLREDUCE)
        return sm || (han && *safebasic_stock.han_allreduce_uses_adapt);
    return call->kind == REDUCE && (sm || han || *safebasic_stock.adapt_priority > 0);
}

bool safebasic_forced_out_of_order(const struct call *call)
{
    /* The algorithms that reorder operands whatever the operation, by their numbers. */
    static const int tuned[KIND_COUNT] = {[REDUCE] = ONLY(2) | ONLY(3) | ONLY(4) | ONLY(5),
                                          [ALLREDUCE] = ONLY(4) | ONLY(5),
                                          [REDUCE_SCATTER] = ONLY(2) | ONLY(3)};
    static const int libnbc[KIND_COUNT] = {
        [REDUCE] = ONLY(1) | ONLY(3), [ALLREDUCE] = ONLY(1) | ONLY(3)};
    if (ompi_op_is_commute(call->op))
        return false;
    if (call->form != BLOCKING)
        return libnbc[call->kind] & ONLY(*safebasic_stock.libnbc_algorithm[call->kind]);
    return tuned[call->kind] & ONLY(call->module->forced[call->kind]);
}
