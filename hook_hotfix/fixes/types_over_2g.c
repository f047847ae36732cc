/* SPDX-License-Identifier: BSD-3-Clause */
/* Several functions for datatypes compute in 32 bits:
 * - before 6.0, ompi_datatype_create_hvector multiplies the count by the length of blocks that
 *   touch,
 * - it and ompi_datatype_create_vector hand that product to opal_datatype_add, which keeps 32 bits
 *   of it unless the elements are plain bytes of one kind,
 * - before 6.0, ompi_datatype_create_darray rounds a length up, and multiplies a block by the
 *   number of ranks,
 * - ompi_datatype_get_elements counts the items in the last, partial element.
 *
 * The constructors get other arguments for the same layout, and the binding still records the
 * program's own. The count gets its upper bits back.
 *
 * Upstream: no report found. */
#include "common/host/datatypes.h"
#include "hook_hotfix/lib/descriptor.h"

#include <stdlib.h>

static hotfix_create_vector *stock_vector;
static hotfix_create_hvector *stock_hvector;
static hotfix_create_darray *stock_darray;
static __typeof__(&ompi_datatype_get_elements) stock_elements;

static RARELY_CALLED bool repairs(enum hotfix_finding finding, long long number)
{
    RECORD_FINDING(FIX_types_over_2g, finding, "a count of %lld", number);
    return count_repair(FIX_types_over_2g);
}

static RARELY_CALLED int32_t create_nested(hotfix_count_t count, hotfix_count_t length,
                                           const ompi_datatype_t *element, ompi_datatype_t **made)
{
    ompi_datatype_t *block;
    int32_t status = ompi_datatype_create_contiguous(length, element, &block);
    if (status != OMPI_SUCCESS)
        return status;
    status = ompi_datatype_create_contiguous(count, block, made);
    ompi_datatype_destroy(&block);
    return status;
}

static bool loses_elements(long long total, const ompi_datatype_t *element)
{
    return OPAL_UNLIKELY(total > UINT32_MAX) && element->super.desc.used > 1;
}

static int32_t create_hvector(hotfix_count_t count, hotfix_count_t length, ptrdiff_t stride,
                              const ompi_datatype_t *element, ompi_datatype_t **made)
{
    long long total = (long long)count * (long long)length;
    bool overflows = HOTFIX_CONSTRUCTORS_TAKE_INTS && OPAL_UNLIKELY(total > INT_MAX);
    if ((overflows || loses_elements(total, element)) && element->super.size > 0 &&
        stride == (ptrdiff_t)length * (element->super.ub - element->super.lb) &&
        repairs(overflows ? HOTFIX_HIT : HOTFIX_EXPOSED, total))
        return create_nested(count, length, element, made);
    return stock_hvector(count, length, stride, element, made);
}

static int32_t create_vector(hotfix_count_t count, hotfix_count_t length, hotfix_unit_t stride,
                             const ompi_datatype_t *element, ompi_datatype_t **made)
{
    long long total = (long long)count * (long long)length;
    if (loses_elements(total, element) && stride == (hotfix_unit_t)length &&
        repairs(HOTFIX_EXPOSED, total))
        return create_nested(count, length, element, made);
    return stock_vector(count, length, stride, element, made);
}

/* One dimension of a distributed array, for the rank at `place` in it. */
struct share {
    int distribution, block;
};

static bool overflows(int length, struct share share, int ranks)
{
    if (share.distribution == MPI_DISTRIBUTE_NONE)
        return false;
    if (share.block != MPI_DISTRIBUTE_DFLT_DARG)
        return (long long)share.block * ranks > INT_MAX;
    return share.distribution == MPI_DISTRIBUTE_BLOCK && (long long)length + ranks - 1 > INT_MAX;
}

/* In each such case no rank has more than one block. One that has none gets blocks that only just
 * leave it out, so that the difference which stock computes fits an int. */
static struct share as_one_block(int length, struct share share, int ranks, int place)
{
    int block = share.block == MPI_DISTRIBUTE_DFLT_DARG ? (length - 1) / ranks + 1 : share.block;
    if ((long long)block * place >= length)
        block = (length - 1) / place + 1;
    return (struct share){MPI_DISTRIBUTE_BLOCK, block};
}

static int32_t create_darray(int size, int rank, int dimensions, const int *lengths,
                             const int *distributions, const int *blocks, const int *ranks,
                             int order, const ompi_datatype_t *element, ompi_datatype_t **made)
{
    int first = 0;
    while (first < dimensions &&
           !overflows(lengths[first], (struct share){distributions[first], blocks[first]},
                      ranks[first]))
        first++;
    if (first >= dimensions || !repairs(HOTFIX_EXPOSED, lengths[first]))
        return stock_darray(size, rank, dimensions, lengths, distributions, blocks, ranks, order,
                            element, made);

    int *changed = calloc(2 * (size_t)dimensions, sizeof *changed);
    if (!changed)
        return OMPI_ERR_OUT_OF_RESOURCE;
    for (int i = dimensions - 1, rest = rank; i >= 0; rest /= ranks[i--]) {
        struct share share = {distributions[i], blocks[i]};
        if (overflows(lengths[i], share, ranks[i]))
            share = as_one_block(lengths[i], share, ranks[i], rest % ranks[i]);
        changed[i] = share.distribution;
        changed[dimensions + i] = share.block;
    }
    int32_t status = stock_darray(size, rank, dimensions, lengths, changed, changed + dimensions,
                                  ranks, order, element, made);
    free(changed);
    return status;
}

/* The number of items in the first `bytes` of an element, or 0 if they end within one. Stock's has
 * the right lower bits, and its inverse computes in 64. */
static size_t items_in(const opal_datatype_t *type, size_t bytes)
{
    size_t items = (uint32_t)opal_datatype_get_element_count(type, bytes), reached = 0;
    for (; items < type->nbElems; items += (size_t)UINT32_MAX + 1) {
        opal_datatype_set_element_count(type, items, &reached);
        if (reached >= bytes)
            break;
    }
    return reached == bytes ? items : 0;
}

static int get_elements(ompi_datatype_t *type, size_t bytes, size_t *count)
{
    if (OPAL_LIKELY(bytes <= INT_MAX) || type->super.size == 0)
        return stock_elements(type, bytes, count);
    size_t rest = bytes % type->super.size,
           items = rest > INT_MAX ? items_in(&type->super, rest) : 0;
    if (items <= INT_MAX || !repairs(HOTFIX_EXPOSED, (long long)items))
        return stock_elements(type, bytes, count);
    int status = stock_elements(type, bytes - rest, count);
    *count += items;
    return status;
}

const struct library_fix types_over_2g_fix = {
    .base = {.id = FIX_types_over_2g, .reads = READS_DATATYPES},
    .hooks =
        HOOKS({RETYPED_IMPORT_HOOK(ompi_datatype_create_vector, stock_vector, create_vector)},
              {RETYPED_IMPORT_HOOK(ompi_datatype_create_hvector, stock_hvector, create_hvector)},
              {RETYPED_IMPORT_HOOK(ompi_datatype_create_darray, stock_darray, create_darray),
               .is_left_out = !HOTFIX_CONSTRUCTORS_TAKE_INTS},
              {IMPORT_HOOK(ompi_datatype_get_elements, stock_elements, get_elements)}),
};
