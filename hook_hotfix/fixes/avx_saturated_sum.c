/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi_op_avx_2buff_sum_uint8_t and its like add integers of 8 and 16 bits with instructions that
 * saturate, and the items left over with C's addition, which wraps.
 *
 * op/avx's kernels for three buffers wrap throughout. They read each item before they write it, so
 * the sum goes to them with one buffer named twice. Their loops are so short that their place in
 * memory can cost 40% of the bandwidth, so with AVX2 a longer loop of ours does most of the work.
 *
 * Upstream: ompi#8045, which was closed without a fix. */
#include "common/host/op_kernels.h"
#include "common/host/variables.h"
#include "hook_hotfix/lib/descriptor.h"
#include "hook_hotfix/lib/whole_job.h"

#include <string.h>

enum {
    SMALLEST_VECTOR = 16, /* bytes */
    LARGEST_VECTOR = 64
};

static struct hotfix_patches patches;
static bool takes_steps;

/* To see whether a sum overflows would cost as much as the sum. */
static inline bool repairs(int count, int width)
{
    if (count < SMALLEST_VECTOR / width)
        return false;
    RECORD_FINDING(FIX_avx_saturated_sum, HOTFIX_EXPOSED, "MPI_SUM of %d integers of %d bits",
                   count, CHAR_BIT * width);
    return count_repair_in_job(FIX_avx_saturated_sum);
}

#ifdef __x86_64__
#define WITH_AVX2 __attribute__((target("avx2")))
#else
#define WITH_AVX2
#endif

/* Adds as many whole steps as there are, and returns how many items that is. */
#define STEPS(name, item)                                                            \
    WITH_AVX2 static int name(const void *in, void *sums, int count)                 \
    {                                                                                \
        typedef item vector __attribute__((vector_size(32), aligned(1), may_alias)); \
        const int step = 4 * sizeof(vector) / sizeof(item);                          \
        const vector *from = in;                                                     \
        vector *to = sums;                                                           \
        for (int left = count / step; left > 0; left--, from += 4, to += 4)          \
            to[0] += from[0], to[1] += from[1], to[2] += from[2], to[3] += from[3];  \
        return count - count % step;                                                 \
    }

STEPS(add_bytes, uint8_t)
STEPS(add_words, uint16_t)

static void wrap(const struct hotfix_kernel *stock, const char *in, char *sums, int count,
                 int width, ompi_datatype_t **type)
{
    int done = !takes_steps ? 0 : (width == 1 ? add_bytes : add_words)(in, sums, count);
    size_t at = (size_t)done * (size_t)width;
    if (done < count)
        stock->of_three(in + at, sums + at, sums + at, &(int){count - done}, type,
                        stock->module_of_three);
}

#define SUM(name, width)                                                             \
    static struct hotfix_kernel stock_##name;                                        \
    static void name(const void *in, void *sums, int *count, ompi_datatype_t **type, \
                     ompi_op_base_module_t *module)                                  \
    {                                                                                \
        if (repairs(*count, width))                                                  \
            wrap(&stock_##name, in, sums, *count, width, type);                      \
        else                                                                         \
            stock_##name.of_two(in, sums, count, type, module);                      \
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
    const int *level = hotfix_storage_as(hotfix_variable("op_avx_support"), MCA_BASE_VAR_TYPE_INT);
    /* On a Xeon Phi op/avx picks kernels that were compiled for more than the CPU has, so to try
     * them could kill a job that never sums such integers. */
    if (level && (*level & (HOTFIX_AVX512 | HOTFIX_AVX512_FOR_BYTES)) == HOTFIX_AVX512) {
        hotfix_not_in_use(FIX_avx_saturated_sum, "AVX-512BW is not in use");
        return NULL;
    }
    takes_steps = level && (*level & (HOTFIX_AVX2 | HOTFIX_AVX512)) == HOTFIX_AVX2;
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
