/* SPDX-License-Identifier: BSD-3-Clause */
/* What stock will do with the data of a call. Where that is right for any layout, we do nothing.
 * Unless it says "this rank", each answer is the same on every rank. `bytes` are a block's. */
#ifndef SAFEBASIC_STOCK_LAYOUTS_H
#define SAFEBASIC_STOCK_LAYOUTS_H

#include "coll_safebasic/lib/call.h"

/* Whether it may cut the data into segments, which each rank counts in its own elements. */
bool safebasic_stock_may_cut(const struct call *call, size_t bytes);

/* Whether blocks may pass through other ranks, which lay them out like their own single block. */
bool safebasic_stock_relays(const struct call *call);
/* For such a call, whether this rank is one of those. */
bool safebasic_stock_relays_through_this_rank(const struct call *call);

/* Whether this rank may copy a buffer of many blocks to scratch memory of the same layout. Not
 * for a broadcast, nor for an all-to-all in place. */
bool safebasic_stock_copies_blocks(const struct call *call, size_t bytes);

/* Whether an all-to-all is sure to take Bruck's algorithm. */
bool safebasic_takes_bruck(const struct call *call, size_t bytes);

/* Whether it may apply the send arguments of a gather or allgather to the receive buffer, or the
 * receive arguments to the send buffer. */
bool safebasic_stock_confuses_sides(const struct call *call);

/* Whether a reduction's scratch memory may be just the count times the extent. */
bool safebasic_stock_allots_extents(const struct call *call);

#endif
