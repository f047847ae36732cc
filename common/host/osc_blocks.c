/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/host/osc_blocks.h"

#include "opal/util/arch.h"

#include <limits.h>
#include <sys/param.h>

ompi_datatype_t *type_element(ompi_datatype_t *type)
{
    if (ompi_datatype_is_predefined(type))
        return type;
    ompi_datatype_t *element = ompi_datatype_get_single_predefined_type_from_args(type);
    return element ? element : MPI_BYTE;
}

int type_of_bytes(const struct buffer *buffer, ompi_datatype_t **type)
{
    int status = ompi_datatype_create_contiguous(buffer->count, buffer->type, type);
    if (status != OMPI_SUCCESS)
        return status;
    status = hotfix_call_it_contiguous(*type, (int)buffer_bytes(buffer), MPI_BYTE);
    if (status != OMPI_SUCCESS)
        ompi_datatype_destroy(type);
    return status;
}

void blocks_close(struct blocks *blocks)
{
    if (blocks->convertor)
        OBJ_RELEASE(blocks->convertor);
    blocks->convertor = NULL;
}

static const struct iovec *peek(struct blocks *blocks)
{
    while (blocks->next == blocks->count && blocks->convertor) {
        size_t bytes;
        blocks->next = 0;
        blocks->count = BLOCKS_BATCH;
        if (opal_convertor_raw(blocks->convertor, blocks->batch, &blocks->count, &bytes) != 0)
            blocks_close(blocks);
    }
    return blocks->next < blocks->count ? &blocks->batch[blocks->next] : NULL;
}

/* Joins the pieces that touch. */
static void load_block(struct blocks *blocks)
{
    for (const struct iovec *piece; (piece = peek(blocks)); blocks->next++) {
        if (blocks->size == 0)
            blocks->offset = (ptrdiff_t)piece->iov_base;
        else if (blocks->offset + (ptrdiff_t)blocks->size != (ptrdiff_t)piece->iov_base)
            return;
        blocks->size += piece->iov_len;
    }
}

int blocks_open(struct blocks *blocks, const struct buffer *buffer)
{
    blocks->convertor = NULL;
    blocks->next = blocks->count = 0;
    blocks->size = buffer_bytes(buffer);
    blocks->offset = blocks->size ? buffer->type->super.true_lb : 0;
    if (blocks->size == 0 || buffer_is_contiguous(buffer))
        return OMPI_SUCCESS;

    /* The convertor's size varies between builds, so the host allocates it. */
    blocks->size = 0;
    blocks->convertor = opal_convertor_create((int32_t)opal_local_arch, 0);
    if (!blocks->convertor)
        return OMPI_ERR_OUT_OF_RESOURCE;
    int status = opal_convertor_prepare_for_send(blocks->convertor, &buffer->type->super,
                                                 (size_t)buffer->count, NULL);
    if (status == OPAL_SUCCESS)
        load_block(blocks);
    return status;
}

void blocks_skip(struct blocks *blocks, size_t bytes)
{
    while (bytes > 0 && blocks->size > 0) {
        size_t step = MIN(bytes, blocks->size);
        blocks->offset += (ptrdiff_t)step;
        blocks->size -= step;
        bytes -= step;
        if (blocks->size == 0)
            load_block(blocks);
    }
}

int blocks_run(const struct blocks *blocks, const ompi_datatype_t *element, size_t most)
{
    size_t count = type_has_padding(element) ? 1 : MAX(blocks->size / element->super.size, 1);
    return (int)MIN(MIN(count, most), INT_MAX);
}

bool has_block_over(const struct buffer *buffer, size_t size)
{
    struct blocks blocks;
    bool found = blocks_open(&blocks, buffer) != OMPI_SUCCESS;
    while (!found && blocks.size > 0) {
        found = blocks.size > size;
        blocks.size = 0;
        load_block(&blocks);
    }
    blocks_close(&blocks);
    return found;
}
