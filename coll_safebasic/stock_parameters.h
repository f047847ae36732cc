/* The stock components' parameters that decide how they treat a call. */
#ifndef SAFEBASIC_STOCK_PARAMETERS_H
#define SAFEBASIC_STOCK_PARAMETERS_H

#include "coll_safebasic/module.h"

/* Each is the parameter's own storage, since MPI_T may change it, or a zero if it does not exist.
 */
extern struct stock_parameters {
    const bool *tuned_has_rules;
    const char *const *tuned_rules_file;
    const int *tuned_algorithm[KIND_COUNT], *libnbc_algorithm[KIND_COUNT];
    const bool *ibcast_ignores_size, *han_gathers_simply;
    const int *han_allreduce_segment, *han_reduce_segment, *han_allreduce_uses_adapt;
    const int *adapt_priority, *sm_priority;
} safebasic_stock;

/* Call once the stock components have registered their parameters. */
void safebasic_find_stock_parameters(void);

/* The storage of coll_COMPONENT_NAME, or NULL if there is none of this type. */
const void *safebasic_parameter(const char *component, const char *name, mca_base_var_type_t type);

#endif
