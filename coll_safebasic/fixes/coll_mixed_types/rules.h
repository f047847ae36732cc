/* SPDX-License-Identifier: BSD-3-Clause */
/* The rules of coll_mixed_types. fix.c has their order. */
#ifndef SAFEBASIC_MIXED_TYPES_RULES_H
#define SAFEBASIC_MIXED_TYPES_RULES_H

#include "coll_safebasic/lib/descriptor.h"

/* segments.c */
extern const struct coll_rule mixed_cut_at_any_size, mixed_long_broadcasts, mixed_cut_large_blocks;

/* scratch.c */
extern const struct coll_rule mixed_large_relays, mixed_relayed_block, mixed_overlapping_blocks,
    mixed_backward_blocks, mixed_odd_vectors, mixed_alltoallw;

/* sides.c */
extern const struct coll_rule mixed_bruck, mixed_confused_sides, mixed_scatterv, mixed_allgatherv;

#endif
