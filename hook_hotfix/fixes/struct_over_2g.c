/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi_datatype_create_struct merges adjacent blocks of one type, and adds their lengths in an int.
 *
 * It compares the types' addresses. So a block at which the sum would overflow gets a copy of its
 * type. The binding still records the program's own arguments.
 *
 * Upstream: ompi#11607; fixed in 5.0.0. */
#include "common/host/datatypes.h"
#include "hook_hotfix/lib/descriptor.h"

#include <stdlib.h>
#include <string.h>

static hotfix_create_struct *stock_create;

struct blocks {
    int count;
    const int *lengths;
    const ptrdiff_t *offsets;
    ompi_datatype_t *const *types;
};

/* The first block after `start` at which the sum overflows, or the count. */
static int next_overflow(struct blocks blocks, int start)
{
    int64_t merged = 0;
    for (int i = start; i < blocks.count; i++) {
        const opal_datatype_t *type = &blocks.types[i]->super;
        bool adjacent = i > start && blocks.types[i] == blocks.types[i - 1] &&
                        blocks.offsets[i] ==
                            blocks.offsets[i - 1] + blocks.lengths[i - 1] * (type->ub - type->lb);
        merged = (adjacent ? merged : 0) + blocks.lengths[i];
        if (merged > INT_MAX)
            return i;
    }
    return blocks.count;
}

static RARELY_CALLED int32_t create_apart(struct blocks blocks, ompi_datatype_t **made)
{
    size_t size = (size_t)blocks.count * sizeof(ompi_datatype_t *);
    ompi_datatype_t **types = malloc(size);
    if (!types)
        return OMPI_ERR_OUT_OF_RESOURCE;
    memcpy(types, blocks.types, size);
    int32_t status = OMPI_SUCCESS;
    for (int i = next_overflow(blocks, 0); i < blocks.count && status == OMPI_SUCCESS;
         i = next_overflow(blocks, i + 1))
        status = ompi_datatype_duplicate(blocks.types[i], &types[i]);
    if (status == OMPI_SUCCESS)
        status = stock_create(blocks.count, blocks.lengths, blocks.offsets, types, made);
    for (int i = 0; i < blocks.count; i++)
        if (types[i] != blocks.types[i])
            ompi_datatype_destroy(&types[i]);
    free(types);
    return status;
}

static int32_t create(int count, const int *lengths, const ptrdiff_t *offsets,
                      ompi_datatype_t *const *types, ompi_datatype_t **made)
{
    struct blocks blocks = {count, lengths, offsets, types};
    int block = next_overflow(blocks, 0);
    if (block < count) {
        RECORD_FINDING(FIX_struct_over_2g, types[block]->super.size ? HOTFIX_HIT : HOTFIX_EXPOSED,
                       "block %d of %d", block, count);
        if (count_repair(FIX_struct_over_2g))
            return create_apart(blocks, made);
    }
    return stock_create(count, lengths, offsets, types, made);
}

const struct library_fix struct_over_2g_fix = {
    .base = {.id = FIX_struct_over_2g, .reads = READS_DATATYPES},
    .hooks = HOOKS({RETYPED_IMPORT_HOOK(ompi_datatype_create_struct, stock_create, create)}),
};
