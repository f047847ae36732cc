/* SPDX-License-Identifier: BSD-3-Clause */
/* 5.0 converts a blocking independent access in external32 in pieces of 1 MiB.
 * mca_common_ompio_file_write_pipelined takes each piece to be full, even if a value did not fit at
 * its end, and a read resumes at the wrong place in a datatype with holes.
 *
 * We convert in pieces of whole elements, and hand stock the bytes.
 *
 * Upstream: no report found; it came with commit cdff221b04. */
#include "common/host/io_external32.h"
#include "io_safefile/lib/descriptor.h"
#include "io_safefile/lib/stock.h"
#include "io_safefile/lib/view.h"

enum {
    PIECE = 1 << 20,
    LARGEST_VALUE = 32
};

/* A collective access is converted whole. */
static enum hotfix_finding detect(struct file *file, const struct call *call)
{
    if ((call->form & (COLLECTIVE | NONBLOCKING)) || call->type == MPI_BYTE ||
        call->type == MPI_CHAR)
        return HOTFIX_SOUND;
    MPI_Offset piece = ompio_parameter("pipeline_buffer_size");
    bool may_straddle = hotfix_mixes_basic_types(call->type) ||
                        !ompi_datatype_is_contiguous_memory_layout(call->type, 2) ||
                        piece % LARGEST_VALUE != 0;
    return may_straddle && bytes_in_file(file, call) > piece ? HOTFIX_EXPOSED : HOTFIX_SOUND;
}

static int convert(const struct call *call, size_t first, size_t count, void *bytes, size_t length)
{
    bool unpacks = call->action == READ;
    ptrdiff_t extent = call->type->super.ub - call->type->super.lb;
    opal_convertor_t *convertor = hotfix_file_convertor(
        (void *)((intptr_t)call->buffer + (ptrdiff_t)first * extent), count, call->type, unpacks);
    if (!convertor)
        return MPI_ERR_NO_MEM;
    (unpacks ? opal_convertor_unpack : opal_convertor_pack)(
        convertor, &(struct iovec){bytes, length}, &(uint32_t){1}, &length);
    OBJ_RELEASE(convertor);
    return MPI_SUCCESS;
}

static int convert_and_move(struct file *file, const struct call *call)
{
    size_t size = hotfix_stored_size(call->type), step = OMPIO_MAX(PIECE / size, 1), moved = 0;
    MPI_Status status;
    struct call piece = {.action = call->action,
                         .next_rule = call->next_rule,
                         .buffer = malloc(step * size),
                         .type = MPI_BYTE,
                         .status = &status};
    int result = piece.buffer ? MPI_SUCCESS : MPI_ERR_NO_MEM;
    for (size_t first = 0; first < (size_t)call->count && !result && !file->failure;
         first += step) {
        size_t count = OMPIO_MIN(step, (size_t)call->count - first);
        piece.count = (hotfix_io_count)(count * size);
        status._ucount = 0;
        if (call->action == WRITE)
            result = convert(call, first, count, piece.buffer, count * size);
        if (!result)
            result = (int)pass_on(file, &piece);
        if (!result && call->action == READ && status._ucount)
            result = convert(call, first, count, piece.buffer, status._ucount);
        moved += status._ucount;
    }
    free(piece.buffer);
    if (call->status != MPI_STATUS_IGNORE)
        call->status->_ucount = moved;
    return result;
}

/* A piece may end inside an etype, which only the rank's own file pointer can follow. */
static ssize_t repair(struct file *file, const struct call *call)
{
    struct call access = *call;
    int status = fix_offset(file, &access, NULL);
    if (status != MPI_SUCCESS || (access.form & SHARED))
        return status != MPI_SUCCESS ? status : pass_on(file, call);
    if (!(access.form & AT_OFFSET))
        return convert_and_move(file, &access);
    MPI_Offset before;
    STOCK(get_position)(file->handle, &before);
    status = STOCK(seek)(file->handle, access.offset, MPI_SEEK_SET);
    if (status == MPI_SUCCESS)
        status = convert_and_move(file, &access);
    STOCK(seek)(file->handle, before, MPI_SEEK_SET);
    return status;
}

static const struct io_rule accesses = {
    .actions = ON(READ) | ON(WRITE), .traits = EXTERNAL32, .detect = detect, .repair = repair};

const struct io_fix external32_records_fix = {
    .base = {.id = FIX_external32_records},
    .rules = RULES(&accesses),
};
