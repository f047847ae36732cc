/* Moving and reducing data with the host's engines, since user buffers may be on a GPU. */
#ifndef SAFEBASIC_DATA_H
#define SAFEBASIC_DATA_H

#include "coll_safebasic/call.h"

int safebasic_pack(struct block from, char *packed);
int safebasic_unpack(const char *packed, struct block to);

/* `left` is laid out like `right`, which becomes left op right. */
void safebasic_combine(ompi_op_t *op, const char *left, struct block right);

/* Makes a newly constructed `type` hold `count` of `element` from `offset` on, with the bounds 0
 * and `extent`, and commits it. */
int safebasic_define_type(ompi_datatype_t *type, size_t count, ompi_datatype_t *element,
                          ptrdiff_t offset, ptrdiff_t extent);

/* Whether the block's data lies in one piece and in order, from the type's true lower bound. */
static inline bool is_in_one_piece(struct block block)
{
    const opal_datatype_t *type = &block.type->super;
    return (type->flags & OPAL_DATATYPE_FLAG_CONTIGUOUS) &&
           (block.count <= 1 || extent_of(block.type) == (ptrdiff_t)type->size);
}

#endif
