/* Typed buffers, and a walk over their contiguous blocks in the order of the type map. */
#ifndef HOTFIX_HOST_OSC_BLOCKS_H
#define HOTFIX_HOST_OSC_BLOCKS_H

#include "common/host/headers.h"

#include <sys/uio.h>

struct buffer {
    intptr_t address; /* at the target: the displacement */
    int count;
    ompi_datatype_t *type;
};

static inline size_t buffer_bytes(const struct buffer *buffer)
{
    return buffer->count ? (size_t)buffer->count * buffer->type->super.size : 0;
}

static inline bool buffer_is_contiguous(const struct buffer *buffer)
{
    return ompi_datatype_is_contiguous_memory_layout(buffer->type, buffer->count);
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

#endif
