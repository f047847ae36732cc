/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_Pack_size casts the size to an int, so that a program may allot a small buffer for much data.
 * MPI asks for MPI_UNDEFINED there.
 *
 * Upstream: ompi#14004. */
#include "hook_hotfix/lib/descriptor.h"

static __typeof__(&MPI_Pack_size) stock_pack_size;

static int pack_size(int count, MPI_Datatype type, MPI_Comm comm, int *size)
{
    int status = stock_pack_size(count, type, comm, size);
    if (status != MPI_SUCCESS || count <= 0 || type->super.size <= INT_MAX / (size_t)count)
        return status;
    if (hotfix_found(FIX_pack_size_over_2g, HOTFIX_HIT))
        hotfix_describe(FIX_pack_size_over_2g, HOTFIX_HIT, "MPI_Pack_size", "%d x %zu bytes", count,
                        type->super.size);
    if (count_repair(FIX_pack_size_over_2g))
        *size = MPI_UNDEFINED;
    return status;
}

const struct library_fix pack_size_over_2g_fix = {
    .base = {.id = FIX_pack_size_over_2g, .reads = READS_DATATYPES},
    .hooks = HOOKS({BINDING_HOOK(MPI_Pack_size, stock_pack_size, pack_size)}),
};
