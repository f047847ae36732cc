/* SPDX-License-Identifier: BSD-3-Clause */
/* Moving and reducing data with the host's engines, since user buffers may be on a GPU. */
#ifndef SAFEBASIC_DATA_H
#define SAFEBASIC_DATA_H

#include "coll_safebasic/lib/call.h"
#include "common/host/datatypes.h"

int safebasic_pack(struct block from, char *packed);
int safebasic_unpack(const char *packed, struct block to);

static inline int safebasic_copy(struct block from, struct block to)
{
    if (hotfix_copy_overflows(from.count) && from.type == to.type && from.count <= to.count)
        return ompi_datatype_copy_content_same_ddt(to.type, from.count, to.address, from.address);
    return ompi_datatype_sndrcv(from.address, (hotfix_count_t)from.count, from.type, to.address,
                                (hotfix_count_t)to.count, to.type);
}

/* An object that packs or unpacks a block through room for PIECE_BYTES. NULL without memory. */
struct stream *safebasic_new_stream(struct block block, bool packs);
char *safebasic_piece_of(struct stream *stream);
/* Converts the piece that starts at the packed byte `offset`: 0, or else the next one. */
int safebasic_convert_piece(struct stream *stream, size_t offset);

/* `left` is laid out like `right`, which becomes left op right. */
void safebasic_combine(ompi_op_t *op, const char *left, struct block right);

/* Makes a newly constructed `type` hold `count` of `element` from `offset` on, and commits it. */
int safebasic_define_type(ompi_datatype_t *type, size_t count, ompi_datatype_t *element,
                          ptrdiff_t offset);

/* Likewise makes it `element` for a buffer that is moved by lowest_offset, so that no data of
 * `count` elements lies below the address. Its bounds give stock enough scratch memory for them. */
int safebasic_define_from_zero(ompi_datatype_t *type, ompi_datatype_t *element, size_t count);

/* True if no two elements share a byte. False if they do, or are interleaved in an unusual way. */
bool safebasic_elements_are_apart(struct block block);

/* Where the data of `count` elements starts. */
static inline ptrdiff_t lowest_offset(const ompi_datatype_t *type, size_t count)
{
    ptrdiff_t stretch = count ? (ptrdiff_t)(count - 1) * extent_of(type) : 0;
    return type->super.true_lb + (stretch < 0 ? stretch : 0);
}

/* What stock allots for a block: opal_datatype_span, which takes the extent to be positive. */
static inline ptrdiff_t span_of(struct block block)
{
    const opal_datatype_t *type = &block.type->super;
    return type->true_ub - type->true_lb + ((ptrdiff_t)block.count - 1) * extent_of(block.type);
}

/* Whether each element's data ends before the next one's starts. */
static inline bool fits_extent(const ompi_datatype_t *type)
{
    return type->super.true_ub - type->super.true_lb <= extent_of(type);
}

/* Whether the block's data lies in one piece and in order, from the type's true lower bound. */
static inline bool is_in_one_piece(struct block block)
{
    const opal_datatype_t *type = &block.type->super;
    return (type->flags & OPAL_DATATYPE_FLAG_CONTIGUOUS) &&
           (block.count <= 1 || extent_of(block.type) == (ptrdiff_t)type->size);
}

#endif
