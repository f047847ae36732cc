/* SPDX-License-Identifier: BSD-3-Clause */
#include "io_safefile/lib/view.h"

#include "common/external32/convert.h"
#include "common/host/variables.h"
#include "io_safefile/lib/stock.h"

/* The file is tiled with copies of these blocks. */
struct view {
    MPI_Offset displacement, size, extent;
    const struct iovec *blocks;
    size_t count;
};

static struct view view_of(const struct file *file)
{
    ompio_file_t *ompio = file->ompio;
    return (struct view){
        HOTFIX_OMPIO_VIEW(ompio, f_disp), (MPI_Offset)HOTFIX_OMPIO_VIEW(ompio, f_view_size),
        HOTFIX_OMPIO_VIEW(ompio, f_view_extent), HOTFIX_OMPIO_VIEW(ompio, f_decoded_iov),
        HOTFIX_OMPIO_VIEW(ompio, f_iov_count)};
}

static MPI_Offset start_of_block(const struct iovec *block)
{
    return (MPI_Offset)(intptr_t)block->iov_base;
}

bool tiles_overlap(const struct file *file)
{
    struct view view = view_of(file);
    const struct iovec *last = &view.blocks[view.count - 1];
    return start_of_block(last) + (MPI_Offset)last->iov_len - start_of_block(view.blocks) >
           view.extent;
}

MPI_Offset offset_of(const struct file *file, MPI_Offset position)
{
    struct view view = view_of(file);
    const struct iovec *block = view.blocks;
    MPI_Offset rest = position % view.size;
    for (; rest >= (MPI_Offset)block->iov_len; block++)
        rest -= (MPI_Offset)block->iov_len;
    return view.displacement + position / view.size * view.extent + start_of_block(block) + rest;
}

MPI_Offset position_of(const struct file *file, MPI_Offset offset)
{
    if (view_is_empty(file))
        return 0;
    struct view view = view_of(file);
    /* The blocks of a view that is only read may overlap, so the last need not end last. */
    MPI_Offset reach = 0, rest = offset - view.displacement;
    for (size_t i = 0; i < view.count; i++)
        reach =
            OMPIO_MAX(reach, start_of_block(&view.blocks[i]) + (MPI_Offset)view.blocks[i].iov_len);
    MPI_Offset tiles = rest < reach ? 0 : (rest - reach) / view.extent + 1;
    MPI_Offset position = tiles * view.size;
    rest -= tiles * view.extent;
    for (size_t i = 0; i < view.count; i++) {
        MPI_Offset before = rest - start_of_block(&view.blocks[i]);
        if (before < (MPI_Offset)view.blocks[i].iov_len)
            return position + OMPIO_MAX(before, 0);
        position += (MPI_Offset)view.blocks[i].iov_len;
    }
    return position;
}

size_t stored_size(MPI_Datatype type)
{
    size_t size;
    return hotfix_external32_size(type, 1, &size) == MPI_SUCCESS ? size : type->super.size;
}

MPI_Offset bytes_in_file(const struct file *file, const struct call *access)
{
    bool is_stored = (file->traits & EXTERNAL32) && hotfix_in(file->repairs, FIX_external32_sizes);
    size_t size = is_stored ? stored_size(access->type) : access->type->super.size;
    return (MPI_Offset)access->count * (MPI_Offset)size;
}

MPI_Offset start_of(const struct file *file, const struct call *access)
{
    MPI_Offset etypes = access->offset;
    if (!(access->form & AT_OFFSET))
        STOCK(get_position)(file->handle, &etypes);
    return etypes * etype_size(file);
}

/* These are the messages of mca_sharedfp_sm_write_ordered and its kin: rank 0 gathers the sizes,
 * and tells each rank where its part ends. */
static MPI_Offset take_turn(struct file *file, MPI_Offset bytes, MPI_Offset *total)
{
    ompio_file_t *ompio = file->ompio;
    int ranks = ompio->f_rank == 0 ? ompio->f_size : 0;
    MPI_Offset end = -1, *ends = ranks ? calloc((size_t)ranks, sizeof *ends) : NULL;
    if ((ranks && !ends) || COLLECTIVE_ON(ompio->f_comm, gather, &bytes, 1, OMPI_OFFSET_DATATYPE,
                                          ends, 1, OMPI_OFFSET_DATATYPE, 0) != OMPI_SUCCESS) {
        free(ends);
        return -1;
    }
    *total = 0;
    for (int rank = 0; rank < ranks; rank++)
        ends[rank] = *total += ends[rank];
    MPI_Offset first = ranks ? hotfix_advance_shared_pointer(ompio, *total) : 0;
    for (int rank = 0; rank < ranks; rank++)
        ends[rank] = first < 0 ? -1 : first + ends[rank];
    COLLECTIVE_ON(ompio->f_comm, scatter, ends, 1, OMPI_OFFSET_DATATYPE, &end, 1,
                  OMPI_OFFSET_DATATYPE, 0);
    free(ends);
    return end - bytes;
}

int fix_offset(struct file *file, struct call *access, MPI_Offset *total)
{
    if (!(access->form & SHARED) || !hotfix_has_shared_pointer(file->ompio))
        return MPI_SUCCESS;
    MPI_Offset bytes = bytes_in_file(file, access), moved = bytes;
    MPI_Offset start = access->form & COLLECTIVE
                           ? take_turn(file, bytes, &moved)
                           : hotfix_advance_shared_pointer(file->ompio, bytes);
    if (total)
        *total = moved;
    access->form = (access->form & ~SHARED) | AT_OFFSET;
    access->offset = start / etype_size(file);
    return start < 0 ? MPI_ERR_IO : MPI_SUCCESS;
}

MPI_Offset ompio_parameter(const char *name)
{
    const int *value =
        hotfix_storage_as(hotfix_variable("io_ompio_%s", name), MCA_BASE_VAR_TYPE_INT);
    return value ? *value : 0;
}
