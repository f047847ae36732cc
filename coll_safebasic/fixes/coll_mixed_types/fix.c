/* SPDX-License-Identifier: BSD-3-Clause */
/* Ranks may describe one signature with different counts and datatypes. Stock
 * - cuts messages by its own count, as in ompi_coll_base_bcast_intra_generic (segments.c),
 * - applies one side's type to the other's buffer, as in mca_coll_han_gather_intra (sides.c),
 * - and lays out scratch memory as if extents were positive and elements never overlapped, as in
 *   ompi_coll_base_gather_intra_binomial (scratch.c).
 *
 * Most calls meet none of that, and go on unchanged. Where stock may cut, all ranks describe the
 * data alike. Stock picks its algorithm by size, which does not change. The other repairs are each
 * rank's own affair.
 *
 * Upstream: ompi#10523, ompi#199 and ompi#1763 (broadcast), and ompi#134 (gather). */
#include "coll_safebasic/fixes/coll_mixed_types/rules.h"

const struct coll_fix coll_mixed_types_fix = {
    .base = {.id = FIX_coll_mixed_types},
    .rules = RULES(&mixed_large_relays, &mixed_cut_at_any_size, &mixed_long_broadcasts,
                   &mixed_relayed_block, &mixed_cut_large_blocks, &mixed_bruck,
                   &mixed_overlapping_blocks, &mixed_backward_blocks, &mixed_odd_vectors,
                   &mixed_confused_sides, &mixed_scatterv, &mixed_allgatherv, &mixed_alltoallw),
};
