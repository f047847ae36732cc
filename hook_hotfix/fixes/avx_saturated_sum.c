/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi_op_avx_2buff_sum_uint8_t and its like add integers of 8 and 16 bits with instructions that
 * saturate, and the items left over with C's addition, which wraps.
 *
 * op/avx's kernels for three buffers wrap throughout, and are as fast. They read each item before
 * they write it, so the sum goes to them with one buffer named twice.
 *
 * Upstream: ompi#8045, which was closed without a fix. */
#include "common/host/op_kernels.h"
#include "hook_hotfix/lib/descriptor.h"
#include "hook_hotfix/lib/whole_job.h"

#include <string.h>

enum {
    SMALLEST_VECTOR = 16, /* bytes */
    LARGEST_VECTOR = 64
};

static struct hotfix_patches patches;

/* To see whether a sum overflows would cost as much as the sum. */
static inline bool repairs(int count, int width)
{
    if (count < SMALLEST_VECTOR / width)
        return false;
    RECORD_FINDING(FIX_avx_saturated_sum, HOTFIX_EXPOSED, "MPI_SUM of %d integers of %d bits",
                   count, CHAR_BIT * width);
    return count_repair_in_job(FIX_avx_saturated_sum);
}

#define SUM(name, width)                                                             \
    static struct hotfix_kernel stock_##name;                                        \
    static void name(const void *in, void *sums, int *count, ompi_datatype_t **type, \
                     ompi_op_base_module_t *module)                                  \
    {                                                                                \
        const struct hotfix_kernel *stock = &stock_##name;                           \
        if (repairs(*count, width))                                                  \
            stock->of_three(in, sums, sums, count, type, stock->module_of_three);    \
        else                                                                         \
            stock->of_two(in, sums, count, type, module);                            \
    }

SUM(sum_int8, 1)
SUM(sum_uint8, 1)
SUM(sum_int16, 2)
SUM(sum_uint16, 2)

/* Twice 0x80, or twice 0x8080, overflows whether it is signed or not. */
static bool wraps(const struct hotfix_kernel *kernel, bool with_three, ompi_datatype_t *type)
{
    uint16_t in[LARGEST_VECTOR / 2], sums[LARGEST_VECTOR / 2];
    int count = (int)(sizeof in / type->super.size);
    memset(in, 0x80, sizeof in);
    memset(sums, 0x80, sizeof sums);
    if (with_three)
        kernel->of_three(in, sums, sums, &count, &type, kernel->module_of_three);
    else
        kernel->of_two(in, sums, &count, &type, kernel->module_of_two);
    return sums[0] == (type->super.size == 1 ? 0 : 0x100);
}

static const char *mend(ompi_datatype_t *type, struct hotfix_kernel *stock, hotfix_two_buffers *sum)
{
    int slot = *hotfix_kernel_slot(type);
    *stock = hotfix_kernel_in(MPI_SUM, slot);
    if (wraps(stock, false, type))
        return NULL;
    if (!wraps(stock, true, type))
        return "no kernel of this build wraps";
    return hotfix_replace_kernel(&patches, MPI_SUM, slot, sum, NULL) ? NULL : "memory was short";
}

static void disarm(void)
{
    hotfix_undo(&patches);
}

static const char *arm(void)
{
    const char *obstacle = mend(MPI_INT8_T, &stock_sum_int8, sum_int8);
    obstacle = obstacle ? obstacle : mend(MPI_UINT8_T, &stock_sum_uint8, sum_uint8);
    obstacle = obstacle ? obstacle : mend(MPI_INT16_T, &stock_sum_int16, sum_int16);
    obstacle = obstacle ? obstacle : mend(MPI_UINT16_T, &stock_sum_uint16, sum_uint16);
    if (obstacle)
        disarm();
    else if (!patches.newest)
        hotfix_not_in_use(FIX_avx_saturated_sum, "op/avx is not in use");
    return obstacle;
}

const struct library_fix avx_saturated_sum_fix = {
    .base = {.id = FIX_avx_saturated_sum,
             .arm = arm,
             .disarm = disarm,
             .reads = READS_DATATYPES | READS_OPS},
};
