#include "coll_safebasic/stock_layouts.h"

#include "coll_safebasic/stock.h"

/* From this size tuned's own rules cut broadcasts, and exchange small blocks through scratch. */
enum {
    TUNED_CUTS_FROM_RANKS = 16,
    TUNED_LARGEST_SMALL_BLOCK = 2048
};

/* The parameters' storage, since MPI_T may change some. NULL if the component is not there. */
static const bool *tuned_has_rules, *ibcast_ignores_size;
static const int *ibcast_algorithm, *han_allreduce_segment;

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
}

size_t safebasic_han_allreduce_segment(void)
{
    return han_allreduce_segment ? (size_t)*han_allreduce_segment : 0;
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
