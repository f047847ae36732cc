#include "coll_safebasic/stock_layouts.h"

#include "coll_safebasic/stock.h"

/* From this size tuned's own rules cut broadcasts, and exchange small blocks through scratch. */
enum {
    TUNED_CUTS_FROM_RANKS = 16,
    TUNED_LARGEST_SMALL_BLOCK = 2048
};

/* The parameters' storage, since MPI_T may change some. NULL if the component is not there. */
static const bool *tuned_has_rules, *ibcast_ignores_size, *han_gathers_simply;
static const int *ibcast_algorithm, *han_allreduce_segment, *han_reduce_segment;

/* The algorithms that reorder operands whatever the operation, by their numbers. */
static struct forced {
    enum kind kind;
    bool blocking;
    const char *parameter;
    int reordering;
    const int *algorithm;
} forced[] = {
    {REDUCE, true, "reduce_algorithm", .reordering = ONLY(2) | ONLY(3) | ONLY(4) | ONLY(5)},
    {ALLREDUCE, true, "allreduce_algorithm", .reordering = ONLY(4) | ONLY(5)},
    {REDUCE_SCATTER, true, "reduce_scatter_algorithm", .reordering = ONLY(2) | ONLY(3)},
    {REDUCE, false, "ireduce_algorithm", .reordering = ONLY(1) | ONLY(3)},
    {ALLREDUCE, false, "iallreduce_algorithm", .reordering = ONLY(1) | ONLY(3)},
};

static const void *storage_of(const char *component, const char *name)
{
    const void *storage = NULL;
    int index = mca_base_var_find("ompi", "coll", component, name);
    if (index < 0 || mca_base_var_get_value(index, &storage, NULL, NULL) != OPAL_SUCCESS)
        return NULL;
    return storage;
}

void safebasic_find_stock_parameters(void)
{
    tuned_has_rules = storage_of("tuned", "use_dynamic_rules");
    ibcast_ignores_size = storage_of("libnbc", "ibcast_skip_dt_decision");
    ibcast_algorithm = storage_of("libnbc", "ibcast_algorithm");
    han_allreduce_segment = storage_of("han", "allreduce_segsize");
    han_reduce_segment = storage_of("han", "reduce_segsize");
    han_gathers_simply = storage_of("han", "use_simple_gather");
    for (struct forced *each = forced; each < forced + sizeof forced / sizeof *forced; each++)
        each->algorithm = storage_of(each->blocking ? "tuned" : "libnbc", each->parameter);
}

bool safebasic_forced_out_of_order(const struct call *call)
{
    bool blocking = call->form == BLOCKING;
    if (ompi_op_is_commute(call->op) || (blocking && !(tuned_has_rules && *tuned_has_rules)))
        return false;
    for (struct forced *each = forced; each < forced + sizeof forced / sizeof *forced; each++)
        if (each->kind == call->kind && each->blocking == blocking)
            return each->algorithm && (each->reordering & ONLY(*each->algorithm));
    return false;
}

size_t safebasic_han_segment(enum kind reduction)
{
    const int *segment = reduction == REDUCE ? han_reduce_segment : han_allreduce_segment;
    return segment ? (size_t)*segment : 0;
}

bool safebasic_han_gathers_in_tasks(void)
{
    return han_gathers_simply && !*han_gathers_simply;
}

static bool libnbc_takes_any_layout(const struct call *call)
{
    if (call->kind == BCAST && !call->module->inter)
        return ibcast_algorithm && *ibcast_algorithm == 0 && ibcast_ignores_size &&
               *ibcast_ignores_size;
    return !(call->kind == ALLTOALL && call->in_place);
}

static bool tuned_takes_any_layout(const struct call *call, size_t block_bytes)
{
    if (!tuned_has_rules || *tuned_has_rules)
        return false;
    bool few = call->module->size < TUNED_CUTS_FROM_RANKS;
    if (call->kind == ALLTOALL)
        return few || call->in_place || block_bytes > TUNED_LARGEST_SMALL_BLOCK;
    return call->kind == BCAST && few;
}

bool safebasic_stock_takes_any_layout(const struct call *call, size_t block_bytes)
{
    const mca_coll_base_module_t *stock = slot_below(call)->module;
    if (safebasic_is_stock(stock, STOCK_LIBNBC))
        return libnbc_takes_any_layout(call);
    if (safebasic_is_stock(stock, STOCK_TUNED))
        return tuned_takes_any_layout(call, block_bytes);
    if (safebasic_is_stock(stock, STOCK_BASIC))
        return call->kind != ALLGATHER;
    return safebasic_is_stock(stock, STOCK_SELF);
}
