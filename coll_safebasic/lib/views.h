/* SPDX-License-Identifier: BSD-3-Clause */
/* Other descriptions of a side, mostly of a uniform collective. Each keeps the size of its blocks.
 */
#ifndef SAFEBASIC_VIEWS_H
#define SAFEBASIC_VIEWS_H

#include "coll_safebasic/lib/descriptor.h"

static inline size_t block_bytes(const struct side *side)
{
    return side->used ? bytes_in(block_of(side, 0)) : 0;
}

static inline size_t larger_block_bytes(const struct call *call)
{
    size_t sent = block_bytes(&call->send), received = block_bytes(&call->receive);
    return sent > received ? sent : received;
}

static inline struct block all_blocks_of(const struct call *call, const struct side *side)
{
    return (struct block){side->buffer, (size_t)side->count * (size_t)blocks_in(call, side),
                          side->type};
}

/* A type for `count` of `element`, which the plan holds. Without memory, `element` itself. */
ompi_datatype_t *safebasic_run_of(struct plan *plan, size_t count, ompi_datatype_t *element);

/* MPI_BYTE; but if there is an offload, a derived type like it, which the offload declines. Stock
 * modules call it for parts of their work, and it would take those on this rank only. */
ompi_datatype_t *safebasic_byte_type(struct plan *plan);

/* As `byte`s. Data in one piece stays where it is. Other data is packed, all at once. */
void safebasic_view_as_bytes(struct repair *repair, struct side *side, ompi_datatype_t *byte);
enum outcome safebasic_view_both_as_bytes(struct repair *repair);

/* Both sides, with one element in each block, which nothing can cut. No data moves. */
enum outcome safebasic_view_as_single_elements(struct repair *repair);

/* With bounds from which stock works out enough scratch memory, though the extent is negative.
 * The data then begins at 0. */
void safebasic_view_with_room(struct repair *repair, struct side *side);

/* Does stock's copy of this rank's own block, and gives both sides the receive type. */
enum outcome safebasic_unify_sides(struct repair *repair);

/* Turns a reduction in place into one with two buffers. */
enum outcome safebasic_send_from_copy(struct repair *repair);

#endif
