#include "osc_ucxfix/retype.h"

#include <stdlib.h>

struct runs {
    int count, capacity;
    int *lengths;
    MPI_Aint *offsets;
};

static int add_run(struct runs *runs, int length, MPI_Aint offset)
{
    if (runs->count == runs->capacity) {
        runs->capacity = 2 * runs->capacity + BLOCKS_BATCH;
        int *lengths = reallocarray(runs->lengths, (size_t)runs->capacity, sizeof *lengths);
        runs->lengths = lengths ? lengths : runs->lengths;
        MPI_Aint *offsets = reallocarray(runs->offsets, (size_t)runs->capacity, sizeof *offsets);
        runs->offsets = offsets ? offsets : runs->offsets;
        if (!lengths || !offsets)
            return MPI_ERR_NO_MEM;
    }
    runs->lengths[runs->count] = length;
    runs->offsets[runs->count++] = offset;
    return MPI_SUCCESS;
}

static struct buffer indexed(struct retyping *retyping, intptr_t address, const struct runs *runs,
                             ompi_datatype_t *element)
{
    MPI_Datatype *type = &retyping->made[retyping->count];
    if (retyping->status == MPI_SUCCESS)
        retyping->status =
            PMPI_Type_create_hindexed(runs->count, runs->lengths, runs->offsets, element, type);
    if (retyping->status != MPI_SUCCESS)
        return (struct buffer){address, 0, element};
    retyping->count++;
    retyping->status = PMPI_Type_commit(type);
    return (struct buffer){address, 1, *type};
}

struct buffer retype_slice(struct retyping *retyping, const struct buffer *buffer,
                           ompi_datatype_t *element, size_t skip, size_t bytes)
{
    size_t size = element->super.size, left = bytes / size;
    if (left == 0 || (buffer->type == element && skip == 0))
        return (struct buffer){buffer->address, (int)left, element};

    struct runs runs = {0};
    struct blocks blocks;
    int status = blocks_open(&blocks, buffer);
    blocks_skip(&blocks, skip);
    while (left > 0 && status == MPI_SUCCESS) {
        int length = blocks_run(&blocks, element, left);
        status = add_run(&runs, length, blocks.offset);
        blocks_skip(&blocks, (size_t)length * size);
        left -= (size_t)length;
    }
    blocks_close(&blocks);
    if (status != MPI_SUCCESS)
        retyping->status = status;
    struct buffer slice = indexed(retyping, buffer->address, &runs, element);
    free(runs.lengths);
    free(runs.offsets);
    return slice;
}

struct buffer retype_shifted(struct retyping *retyping, const struct buffer *buffer,
                             ptrdiff_t shift)
{
    int length = buffer->count;
    MPI_Aint offset = shift;
    return indexed(retyping, buffer->address, &(struct runs){1, 1, &length, &offset}, buffer->type);
}

void retype_release(struct retyping *retyping)
{
    while (retyping->count > 0)
        PMPI_Type_free(&retyping->made[--retyping->count]);
}
