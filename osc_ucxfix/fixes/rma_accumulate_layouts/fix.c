/* SPDX-License-Identifier: BSD-3-Clause */
/* Stock's accumulates misread some datatypes. ompi_osc_base_sndrcv_op, ompi_osc_ucx_accumulate,
 * ompi_osc_rdma_gacc_master and osc/pt2pt's process_get_acc all have trouble with padded pairs or
 * derived types, which the files beside this one describe.
 *
 * We hand over the same data in a form that stock reads correctly.
 *
 * Upstream: ompi#14175, fixed on main by commit 43e906189c; ompi#1666 is about the padded pairs. */
#include "osc_ucxfix/fixes/rma_accumulate_layouts/rules.h"

const struct osc_fix rma_accumulate_layouts_fix = {
    .base = {.id = FIX_rma_accumulate_layouts, .disarm = forget_fetch_imports},
    .components = ON_ANY_KNOWN,
    .rules = RULES(&split_pairs_in_memory, &pairs_on_ucx, &pairs_on_rdma, &pairs_on_pt2pt,
                   &derived_on_ucx, &fetched_parts_on_rdma, &long_fetch_on_pt2pt, &signs_on_pt2pt,
                   &touching_pairs, &fetch_before_replacement),
};
