#include "coll_safebasic/stock_parameters.h"

#include <stdio.h>

struct stock_parameters safebasic_stock;

const void *safebasic_parameter(const char *component, const char *name, mca_base_var_type_t type)
{
    const void *storage = NULL;
    const mca_base_var_t *variable;
    int index = mca_base_var_find("ompi", "coll", component, name);
    if (index < 0 || mca_base_var_get(index, &variable) != OPAL_SUCCESS ||
        variable->mbv_type != type ||
        mca_base_var_get_value(index, &storage, NULL, NULL) != OPAL_SUCCESS)
        return NULL;
    return storage;
}

static const void *or_zero(const char *component, const char *name, mca_base_var_type_t type)
{
    static const max_align_t zero;
    const void *storage = safebasic_parameter(component, name, type);
    return storage ? storage : &zero;
}

static const int *number(const char *component, const char *name)
{
    return or_zero(component, name, MCA_BASE_VAR_TYPE_INT);
}

static const bool *truth(const char *component, const char *name)
{
    return or_zero(component, name, MCA_BASE_VAR_TYPE_BOOL);
}

void safebasic_find_stock_parameters(void)
{
    safebasic_stock = (struct stock_parameters){
        .tuned_has_rules = truth("tuned", "use_dynamic_rules"),
        .tuned_rules_file = or_zero("tuned", "dynamic_rules_filename", MCA_BASE_VAR_TYPE_STRING),
        .ibcast_ignores_size = truth("libnbc", "ibcast_skip_dt_decision"),
        .han_gathers_simply = truth("han", "use_simple_gather"),
        .han_allreduce_segment = number("han", "allreduce_segsize"),
        .han_reduce_segment = number("han", "reduce_segsize"),
        .han_allreduce_uses_adapt = number("han", "allreduce_up_module"),
        .adapt_priority = number("adapt", "priority"),
        .sm_priority = number("sm", "priority")};
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        char name[sizeof "ireduce_scatter_block_algorithm"];
        snprintf(name, sizeof name, "i%s_algorithm", safebasic_kind_names[kind]);
        safebasic_stock.tuned_algorithm[kind] = number("tuned", name + 1);
        safebasic_stock.libnbc_algorithm[kind] = number("libnbc", name);
    }
}
