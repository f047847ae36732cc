/* SPDX-License-Identifier: BSD-3-Clause */
#include "coll_safebasic/lib/stock_parameters.h"

#include "coll_safebasic/lib/names.h"
#include "common/host/components.h"
#include "common/host/variables.h"

struct stock_parameters safebasic_stock;

static const void *or_zero(struct hotfix_variable variable, mca_base_var_type_t type)
{
    static const max_align_t zero;
    const void *storage = hotfix_storage_as(variable, type);
    return storage ? storage : &zero;
}

static const int *number(struct hotfix_variable variable)
{
    return or_zero(variable, MCA_BASE_VAR_TYPE_INT);
}

static const bool *truth(struct hotfix_variable variable)
{
    return or_zero(variable, MCA_BASE_VAR_TYPE_BOOL);
}

static bool is_set(struct hotfix_variable variable)
{
    return variable.storage && !variable.is_default;
}

static bool han_is_steered(void)
{
    static const enum kind kinds[] = {ALLGATHER, ALLREDUCE, GATHER, REDUCE, SCATTER};
    bool steered = *truth(hotfix_variable("coll_han_use_dynamic_file_rules"));
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        const char *name = safebasic_kind_name(kinds[i]);
        steered |= is_set(hotfix_variable("coll_han_use_simple_%s", name)) ||
                   is_set(hotfix_variable("coll_han_use_%s_algorithm", name)) ||
                   is_set(hotfix_variable("coll_han_%s_dynamic_global_communicator_module", name));
    }
    return steered;
}

void safebasic_find_tuned_rules(void)
{
    safebasic_stock.tuned_has_rules = truth(hotfix_variable("coll_tuned_use_dynamic_rules"));
    safebasic_stock.tuned_rules_file =
        or_zero(hotfix_variable("coll_tuned_dynamic_rules_filename"), MCA_BASE_VAR_TYPE_STRING);
}

void safebasic_find_stock_parameters(void)
{
    struct stock_parameters *stock = &safebasic_stock;
    *stock = (struct stock_parameters){
        .facts = hotfix_coll_facts_of(hotfix->release),
        .ibcast_ignores_size = truth(hotfix_variable("coll_libnbc_ibcast_skip_dt_decision")),
        .han_is_steered = han_is_steered(),
        .han_gathers_simply = truth(hotfix_variable("coll_han_use_simple_gather")),
        .han_allreduce_uses_adapt = number(hotfix_variable("coll_han_allreduce_up_module")),
        .adapt_priority = number(hotfix_variable("coll_adapt_priority")),
        .sm_priority = number(hotfix_variable("coll_sm_priority"))};
    safebasic_find_tuned_rules();
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        const char *name = safebasic_kind_name(kind);
        stock->tuned_algorithm[kind] = number(hotfix_variable("coll_tuned_%s_algorithm", name));
        stock->tuned_segment[kind] =
            number(hotfix_variable("coll_tuned_%s_algorithm_segmentsize", name));
        stock->libnbc_algorithm[kind] = number(hotfix_variable("coll_libnbc_i%s_algorithm", name));
        stock->han_segment[kind] = number(hotfix_variable("coll_han_%s_segsize", name));
    }
}

int safebasic_number_or(const char *component, const char *name, int otherwise)
{
    const int *value =
        hotfix_storage_as(hotfix_variable("coll_%s_%s", component, name), MCA_BASE_VAR_TYPE_INT);
    return value ? *value : otherwise;
}

int safebasic_priority_of(const char *component)
{
    return hotfix_loaded_component(&ompi_coll_base_framework, component)
               ? safebasic_number_or(component, "priority", 0)
               : -1;
}

const char *safebasic_why_basic_is_idle(void)
{
    return safebasic_priority_of("basic") < 0 ? "coll/basic is not in use" : NULL;
}

const char *safebasic_why_ucc_is_idle(void)
{
    return safebasic_priority_of("ucc") < 0 || !safebasic_number_or("ucc", "enable", 0)
               ? "coll/ucc is not in use"
               : NULL;
}
