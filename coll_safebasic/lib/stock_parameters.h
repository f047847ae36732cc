/* SPDX-License-Identifier: BSD-3-Clause */
/* What decides how the stock components treat a call: their release and their parameters. */
#ifndef SAFEBASIC_STOCK_PARAMETERS_H
#define SAFEBASIC_STOCK_PARAMETERS_H

#include "coll_safebasic/lib/module.h"
#include "series_coll.h"

/* A pointer leads to the parameter's own storage, since MPI_T may change it, or to a zero if there
 * is no such parameter. */
extern struct stock_parameters {
    struct hotfix_coll_facts facts;
    bool offloaded; /* a component that we do not know is enabled; see engine/offloads.c */

    const bool *tuned_has_rules;
    const char *const *tuned_rules_file;
    const int *tuned_algorithm[KIND_COUNT], *tuned_segment[KIND_COUNT];
    const int *libnbc_algorithm[KIND_COUNT];
    const bool *ibcast_ignores_size;
    bool han_is_steered; /* some parameter that chooses its algorithms is set */
    const bool *han_gathers_simply;
    const int *han_segment[KIND_COUNT], *han_allreduce_uses_adapt;
    const int *adapt_priority, *sm_priority;
} safebasic_stock;

/* Call once the stock components have registered their parameters. */
void safebasic_find_stock_parameters(void);

/* Only the two that safebasic_tuned_has_rules_file reads. */
void safebasic_find_tuned_rules(void);

/* The integer parameter coll_COMPONENT_NAME, or `otherwise` if there is none. */
int safebasic_number_or(const char *component, const char *name, int otherwise);

/* A component's priority, or -1 if the job has not loaded it. */
int safebasic_priority_of(const char *component);

/* For a fix of what coll/basic does on an intercommunicator; see struct coll_fix. coll/inter
 * usually outranks it, but any communicator's hints may exclude that. */
const char *safebasic_why_basic_is_idle(void);

const char *safebasic_why_ucc_is_idle(void);

/* Whether libnbc's parameters let it cut a long broadcast. */
static inline bool safebasic_libnbc_may_cut(void)
{
    return *safebasic_stock.libnbc_algorithm[BCAST] || !*safebasic_stock.ibcast_ignores_size;
}

static inline bool safebasic_tuned_has_rules_file(void)
{
    return *safebasic_stock.tuned_has_rules && *safebasic_stock.tuned_rules_file;
}

#endif
