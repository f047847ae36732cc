/* SPDX-License-Identifier: BSD-3-Clause */
#include "coll_safebasic/lib/data.h"

#include "common/host/op_tables.h"
#include "common/host/type_copies.h"
#include "opal/util/arch.h"

#include <stdlib.h>
#include <string.h>

/* The convertor's size varies, so the host makes it. */
static opal_convertor_t *new_convertor(struct block block, bool packs)
{
    opal_convertor_t *convertor = opal_convertor_create((int32_t)opal_local_arch, 0);
    if (convertor && packs)
        opal_convertor_prepare_for_send(convertor, &block.type->super, block.count, block.address);
    else if (convertor)
        opal_convertor_prepare_for_recv(convertor, &block.type->super, block.count, block.address);
    return convertor;
}

/* Returns how many bytes it converted. */
static size_t convert_some(opal_convertor_t *convertor, bool packs, char *packed, size_t bytes)
{
    struct iovec piece = {.iov_base = packed, .iov_len = bytes};
    uint32_t pieces = 1;
    int status = packs ? opal_convertor_pack(convertor, &piece, &pieces, &bytes)
                       : opal_convertor_unpack(convertor, &piece, &pieces, &bytes);
    return status < 0 ? 0 : bytes;
}

static int convert(struct block block, char *packed, bool packs)
{
    if (bytes_in(block) == 0)
        return OMPI_SUCCESS;
    opal_convertor_t *convertor = new_convertor(block, packs);
    if (!convertor)
        return MPI_ERR_NO_MEM;
    size_t converted = convert_some(convertor, packs, packed, bytes_in(block));
    OBJ_RELEASE(convertor);
    return converted == bytes_in(block) ? OMPI_SUCCESS : MPI_ERR_INTERN;
}

int safebasic_pack(struct block from, char *packed)
{
    return convert(from, packed, true);
}

int safebasic_unpack(const char *packed, struct block to)
{
    return convert(to, (char *)packed, false);
}

/* Packing stops only between numbers, so it runs past a piece and keeps the surplus for the next.
 */
enum {
    LARGEST_NUMBER = 32
};

typedef struct stream {
    opal_object_t super;
    struct block block;
    bool packs;
    opal_convertor_t *convertor;
    size_t surplus;
    _Alignas(max_align_t) char piece[PIECE_BYTES + LARGEST_NUMBER];
} stream_t;

static void drop_convertor(stream_t *stream)
{
    if (stream->convertor)
        OBJ_RELEASE(stream->convertor);
}

static OBJ_CLASS_INSTANCE(stream_t, opal_object_t, NULL, drop_convertor);

struct stream *safebasic_new_stream(struct block block, bool packs)
{
    stream_t *stream = OBJ_NEW(stream_t);
    if (stream) {
        stream->block = block;
        stream->packs = packs;
        stream->convertor = NULL;
    }
    return stream;
}

char *safebasic_piece_of(struct stream *stream)
{
    return stream->piece;
}

int safebasic_convert_piece(struct stream *stream, size_t offset)
{
    if (offset == 0) {
        drop_convertor(stream);
        stream->convertor = new_convertor(stream->block, stream->packs);
        stream->surplus = 0;
    }
    if (!stream->convertor)
        return MPI_ERR_NO_MEM;
    size_t left = bytes_in(stream->block) - offset, filled = stream->surplus;
    size_t wanted = left < PIECE_BYTES ? left : PIECE_BYTES;
    size_t most = stream->packs && left > wanted ? sizeof stream->piece : wanted;
    memcpy(stream->piece, stream->piece + PIECE_BYTES, filled);
    if (filled < wanted)
        filled +=
            convert_some(stream->convertor, stream->packs, stream->piece + filled, most - filled);
    stream->surplus = filled > wanted ? filled - wanted : 0;
    return filled >= wanted ? OMPI_SUCCESS : MPI_ERR_INTERN;
}

void safebasic_combine(ompi_op_t *op, const char *left, struct block right)
{
    for (size_t done = 0; done < right.count;) {
        size_t count = right.count - done < INT_MAX ? right.count - done : INT_MAX;
        ptrdiff_t offset = (ptrdiff_t)done * extent_of(right.type);
        mca_coll_base_reduce_local(left + offset, right.address + offset, (hotfix_count_t)count,
                                   right.type, op, NULL);
        done += count;
    }
}

/* A multiple of 2^32 elements becomes a loop over short runs. For any other number of runs,
 * opal_datatype_add may merge them into one and miss the overflow. */
static int add_many(opal_datatype_t *layout, size_t count, ompi_datatype_t *element,
                    ptrdiff_t offset)
{
    enum {
        RUN = 1 << 16
    };
    size_t rest = (uint32_t)count, looped = count - rest;
    ptrdiff_t extent = extent_of(element);
    ompi_datatype_t *run;
    int status = ompi_datatype_create_contiguous(RUN, element, &run);
    if (status != OMPI_SUCCESS)
        return status;
    status = opal_datatype_add(layout, &run->super, looped / RUN, offset, RUN * extent);
    ompi_datatype_destroy(&run);
    if (status != OPAL_SUCCESS)
        return status;
    return opal_datatype_add(layout, &element->super, rest, offset + (ptrdiff_t)looped * extent,
                             extent);
}

int safebasic_define_type(ompi_datatype_t *type, size_t count, ompi_datatype_t *element,
                          ptrdiff_t offset)
{
    opal_datatype_t *layout = &type->super;
    bool fits = hotfix_fits_one_type(count, element);
    int32_t entries = ((int32_t)element->super.desc.used + 2) * (fits ? 1 : 3);
    if (opal_datatype_create_desc(layout, entries) != OPAL_SUCCESS ||
        (fits ? opal_datatype_add(layout, &element->super, count, offset, extent_of(element))
              : add_many(layout, count, element, offset)) != OPAL_SUCCESS)
        return MPI_ERR_NO_MEM;
    /* pml/ucx and coll/adapt take the lower bound for the true one. */
    opal_datatype_resize(layout, layout->true_lb, (ptrdiff_t)count * extent_of(element));
    return hotfix_commit(type);
}

int safebasic_define_from_zero(ompi_datatype_t *type, ompi_datatype_t *element, size_t count)
{
    int status = safebasic_define_type(type, 1, element, -lowest_offset(element, count));
    opal_datatype_t *layout = &type->super;
    if (status != OMPI_SUCCESS || layout->true_lb == 0)
        return status;
    /* Stock allots the true extent, plus the negative extent for each further element. The
     * datatype engine looks at the true bounds only if it takes the type to be contiguous. */
    layout->true_ub += layout->true_lb;
    layout->true_lb = 0;
    opal_datatype_resize(layout, 0, extent_of(element));
    layout->flags &=
        (__typeof__(layout->flags))~(OPAL_DATATYPE_FLAG_CONTIGUOUS | OPAL_DATATYPE_FLAG_NO_GAPS);
    return OMPI_SUCCESS;
}

static int by_address(const void *one, const void *other)
{
    intptr_t left = (intptr_t)((const struct iovec *)one)->iov_base;
    intptr_t right = (intptr_t)((const struct iovec *)other)->iov_base;
    return (left > right) - (left < right);
}

/* Columns of a matrix and structures of arrays pass: an element's data comes in clusters, each
 * within one extent, and far enough from the next for all the elements to fit between. */
bool safebasic_elements_are_apart(struct block block)
{
    enum {
        BATCH = 64
    };
    if (block.count <= 1 || fits_extent(block.type))
        return true;
    ptrdiff_t step = labs(extent_of(block.type)), row = step * (ptrdiff_t)block.count;
    opal_convertor_t *convertor = new_convertor((struct block){NULL, 1, block.type}, true);
    if (!convertor)
        return false;
    ptrdiff_t cluster = 0;
    bool apart = true;
    for (int ended = 0, seen = 0; apart && !ended;) {
        struct iovec runs[BATCH];
        uint32_t count = BATCH;
        size_t bytes = 0;
        ended = opal_convertor_raw(convertor, runs, &count, &bytes);
        qsort(runs, count, sizeof *runs, by_address);
        for (uint32_t i = 0; i < count; i++, seen = 1) {
            ptrdiff_t start = (ptrdiff_t)runs[i].iov_base;
            if (!seen || start >= cluster + row)
                cluster = start;
            apart &= start >= cluster && start + (ptrdiff_t)runs[i].iov_len <= cluster + step;
        }
    }
    OBJ_RELEASE(convertor);
    return apart;
}
