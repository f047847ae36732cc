/* SPDX-License-Identifier: BSD-3-Clause */
/* Typed buffers, and a walk over their contiguous blocks in the order of the type map. */
#ifndef HOTFIX_HOST_OSC_BLOCKS_H
#define HOTFIX_HOST_OSC_BLOCKS_H

#include "series.h"

#include <sys/uio.h>

struct buffer {
    intptr_t address; /* at the target: the displacement */
    hotfix_count_t count;
    ompi_datatype_t *type;
};

static inline size_t buffer_bytes(const struct buffer *buffer)
{
    return buffer->count ? (size_t)buffer->count * buffer->type->super.size : 0;
}

static inline bool buffer_is_contiguous(const struct buffer *buffer)
{
    /* It cuts the count to an int, and asks only whether that is 1. */
    return ompi_datatype_is_contiguous_memory_layout(buffer->type, buffer->count == 1 ? 1 : 2);
}

static inline bool is_derived(const struct buffer *buffer)
{
    return buffer->count > 0 && !ompi_datatype_is_predefined(buffer->type);
}

/* A contiguous buffer as a count of `element`. The address moves to where the data starts. */
static inline struct buffer as_array(const struct buffer *buffer, ompi_datatype_t *element)
{
    return (struct buffer){buffer->address + buffer->type->super.true_lb,
                           (hotfix_count_t)(buffer_bytes(buffer) / element->super.size), element};
}

static inline ptrdiff_t type_extent(const ompi_datatype_t *type)
{
    return type->super.ub - type->super.lb;
}

/* Of the predefined types, only some pairs for MPI_MAXLOC have any. */
static inline bool type_has_padding(const ompi_datatype_t *type)
{
    return type_extent(type) != (ptrdiff_t)type->super.size;
}

/* The predefined type that `type` is made of, or MPI_BYTE if there are several. */
ompi_datatype_t *type_element(ompi_datatype_t *type);

/* An uncommitted type with the layout of the whole buffer. Its arguments, from which stock finds an
 * accumulate's element, say that it is an array of MPI_BYTE. */
int type_of_bytes(const struct buffer *buffer, ompi_datatype_t **type);

enum {
    BLOCKS_BATCH = 32
};

struct blocks {
    ptrdiff_t offset; /* of what is left of the current block, from the buffer's address */
    size_t size;      /* 0 at the end */

    opal_convertor_t *convertor; /* NULL when it has nothing more */
    uint32_t next, count;
    struct iovec batch[BLOCKS_BATCH];
};

/* Close it whether or not this succeeds. */
int blocks_open(struct blocks *blocks, const struct buffer *buffer);
void blocks_close(struct blocks *blocks);

void blocks_skip(struct blocks *blocks, size_t bytes);

/* How many elements, up to `most`, form an array from the current offset. */
int blocks_run(const struct blocks *blocks, const ompi_datatype_t *element, size_t most);

/* True also if there is no memory to find out. */
bool has_block_over(const struct buffer *buffer, size_t size);

#endif
