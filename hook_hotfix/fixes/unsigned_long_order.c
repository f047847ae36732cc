/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi_op_base_2buff_min_unsigned_long and its like compute on signed longs, so MPI_MIN and MPI_MAX
 * take a number from 2^63 on for less than 0.
 *
 * The operands go to the kernels of MPI_UINT64_T instead.
 *
 * Upstream: ompi#10648; fixed by commit 6f5f8fc181, which is in 4.1.5. */
#include "hook_hotfix/lib/descriptor.h"
#include "hook_hotfix/lib/signs.h"

static struct hotfix_patches patches;

static inline bool repairs(struct operands operands)
{
    return repairs_signs(FIX_unsigned_long_order, operands);
}

CHOOSING_KERNELS(minimum, repairs)
CHOOSING_KERNELS(maximum, repairs)

static void disarm(void)
{
    hotfix_undo(&patches);
}

static const char *arm(void)
{
    int slot = *hotfix_kernel_slot(MPI_UNSIGNED_LONG), right = *hotfix_kernel_slot(MPI_UINT64_T);
    if (sizeof(long) != sizeof(uint64_t) || slot < 0 || slot == right)
        return "MPI_UNSIGNED_LONG has no kernels of its own for 64 bits";
    if (INSTALL_KERNELS(&patches, minimum, MPI_MIN, slot, hotfix_kernel_in(MPI_MIN, right)) &&
        INSTALL_KERNELS(&patches, maximum, MPI_MAX, slot, hotfix_kernel_in(MPI_MAX, right)))
        return NULL;
    disarm();
    return "memory was short";
}

const struct library_fix unsigned_long_order_fix = {
    .base = {.id = FIX_unsigned_long_order,
             .arm = arm,
             .disarm = disarm,
             .reads = READS_DATATYPES | READS_OPS},
};
