/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef OSC_UCXFIX_LAYOUTS_RULES_H
#define OSC_UCXFIX_LAYOUTS_RULES_H

#include "osc_ucxfix/lib/descriptor.h"

/* pairs.c */
extern const struct osc_rule split_pairs_in_memory, pairs_on_ucx, pairs_on_rdma, pairs_on_pt2pt;

/* derived.c */
extern const struct osc_rule derived_on_ucx, fetched_parts_on_rdma, long_fetch_on_pt2pt,
    signs_on_pt2pt;

/* touching_pairs.c */
extern const struct osc_rule touching_pairs;

/* Applies MPI_MAXLOC or MPI_MINLOC to pairs that lie without their padding in `in_out`. */
static inline void combine_pairs(ompi_op_t *op, char *in, ptrdiff_t in_step, char *in_out,
                                 size_t count, ompi_datatype_t *pair)
{
    for (int one = 1; count > 0; count--, in += in_step, in_out += pair->super.size)
        op_apply_predefined(op, in, in_out, &one, &pair);
}

/* fetch_first.c */
extern const struct osc_rule fetch_before_replacement;
void forget_fetch_imports(void);

#endif
