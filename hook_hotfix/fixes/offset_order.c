/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi_op_init gives MPI_OFFSET, which is signed, the kernels of MPI_UINT64_T. So MPI_MIN and
 * MPI_MAX take a negative offset for the greatest.
 *
 * The type gets a slot of its own, so that MPI_UINT64_T pays nothing. In it those two operations go
 * to the kernels of MPI_INT64_T, and the others are as before.
 *
 * Upstream: no report found. */
#include "hook_hotfix/lib/descriptor.h"
#include "hook_hotfix/lib/signs.h"

static struct hotfix_patches patches;
static int stock_slot;

static inline bool repairs(struct operands operands)
{
    return repairs_signs(FIX_offset_order, operands);
}

CHOOSING_KERNELS(minimum, repairs)
CHOOSING_KERNELS(maximum, repairs)

static void disarm(void)
{
    HOTFIX_WRITE(*hotfix_kernel_slot(MPI_OFFSET), stock_slot);
    hotfix_undo(&patches);
}

static const char *arm(void)
{
    ompi_op_t *const operations[] = {MPI_MIN,  MPI_MAX,  MPI_SUM, MPI_PROD, MPI_LAND, MPI_LOR,
                                     MPI_LXOR, MPI_BAND, MPI_BOR, MPI_BXOR, NULL};
    const int spare = HOTFIX_SPARE_KERNEL_SLOT, right = *hotfix_kernel_slot(MPI_INT64_T);
    stock_slot = *hotfix_kernel_slot(MPI_OFFSET);
    if (stock_slot != *hotfix_kernel_slot(MPI_UINT64_T)) {
        hotfix_not_in_use(FIX_offset_order, "MPI_UINT64_T's kernels are not in use for MPI_OFFSET");
        return NULL;
    }
    if (*hotfix_kernel_slot(&ompi_mpi_integer8.dt) == spare)
        return "the operations have no spare slot for MPI_OFFSET";
    for (ompi_op_t *const *op = operations; *op; op++)
        hotfix_copy_to_spare_slot(*op, stock_slot);
    if (!INSTALL_KERNELS(&patches, minimum, MPI_MIN, spare, hotfix_kernel_in(MPI_MIN, right)) ||
        !INSTALL_KERNELS(&patches, maximum, MPI_MAX, spare, hotfix_kernel_in(MPI_MAX, right))) {
        disarm();
        return "memory was short";
    }
    HOTFIX_WRITE(*hotfix_kernel_slot(MPI_OFFSET), spare);
    return NULL;
}

const struct library_fix offset_order_fix = {
    .base = {.id = FIX_offset_order,
             .arm = arm,
             .disarm = disarm,
             .reads = READS_DATATYPES | READS_OPS},
};
