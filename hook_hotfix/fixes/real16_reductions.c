/* SPDX-License-Identifier: BSD-3-Clause */
/* Fortran's REAL*16 is IEEE's number of 16 bytes. ompi_op_init gives MPI_REAL16 and MPI_COMPLEX32
 * the kernels of long double, which on x86 has the same size and another format.
 *
 * Stock has no right kernel, so these two types get ours. A program that names them for long
 * doubles works on stock and would then fail, which is why the fix only observes by default.
 *
 * Upstream: ompi#13564; fixed by commit 1ecd3b78a5, which is in 5.0.11. */
#include "common/host/datatypes.h"
#include "common/lib/quad.h"
#include "hook_hotfix/lib/descriptor.h"
#include "hook_hotfix/lib/kernels.h"
#include "hook_hotfix/lib/whole_job.h"

#include <string.h>

typedef struct {
    hotfix_quad real, imaginary;
} complex_quad;

static struct hotfix_patches patches;

/* The long doubles share the slots. */
static inline bool repairs(struct operands operands)
{
    ompi_datatype_t *element = operands.type;
    if (!ompi_datatype_is_predefined(element))
        element = ompi_datatype_get_single_predefined_type_from_args(element);
    if (element != HOTFIX_REAL16 && element != HOTFIX_COMPLEX32)
        return false;
    RECORD_FINDING(FIX_real16_reductions, HOTFIX_EXPOSED, "%d x %s", operands.count, element->name);
    return count_repair_in_job(FIX_real16_reductions);
}

/* The last argument computes with `a` and `b`. */
#define OPERATION(name, number, ...)                                                          \
    static void name##_into(const void *left, const void *right, void *out, int *count,       \
                            ompi_datatype_t **type, ompi_op_base_module_t *module)            \
    {                                                                                         \
        (void)type, (void)module;                                                             \
        for (size_t at = 0; at < (size_t)*count * sizeof(number); at += sizeof(number)) {     \
            number a, b;                                                                      \
            memcpy(&a, (const char *)left + at, sizeof a);                                    \
            memcpy(&b, (const char *)right + at, sizeof b);                                   \
            a = __VA_ARGS__;                                                                  \
            memcpy((char *)out + at, &a, sizeof a);                                           \
        }                                                                                     \
    }                                                                                         \
    static void name##_onto(const void *in, void *in_out, int *count, ompi_datatype_t **type, \
                            ompi_op_base_module_t *module)                                    \
    {                                                                                         \
        name##_into(in_out, in, in_out, count, type, module);                                 \
    }                                                                                         \
    CHOOSING_KERNELS(name, repairs)

OPERATION(minimum, hotfix_quad, (a < b ? a : b))
OPERATION(maximum, hotfix_quad, (a > b ? a : b))
OPERATION(sum, hotfix_quad, (a + b))
OPERATION(product, hotfix_quad, (a * b))
OPERATION(complex_sum, complex_quad, (complex_quad){a.real + b.real, a.imaginary + b.imaginary})
OPERATION(complex_product, complex_quad,
          (complex_quad){(a.real * b.real) - (a.imaginary * b.imaginary),
                         (a.real * b.imaginary) + (a.imaginary * b.real)})

#define MEND(name, op, type)                                       \
    INSTALL_KERNELS(&patches, name, op, *hotfix_kernel_slot(type), \
                    ((struct hotfix_kernel){.of_two = name##_onto, .of_three = name##_into}))

static bool is_mistaken_for(const ompi_datatype_t *type, const ompi_datatype_t *other)
{
    return !HOTFIX_LONG_DOUBLE_IS_QUAD && type->super.size == other->super.size &&
           *hotfix_kernel_slot(type) == *hotfix_kernel_slot(other);
}

static void disarm(void)
{
    hotfix_undo(&patches);
}

static const char *arm(void)
{
    bool done = true;
    if (is_mistaken_for(HOTFIX_REAL16, MPI_LONG_DOUBLE))
        done = MEND(minimum, MPI_MIN, HOTFIX_REAL16) && MEND(maximum, MPI_MAX, HOTFIX_REAL16) &&
               MEND(sum, MPI_SUM, HOTFIX_REAL16) && MEND(product, MPI_PROD, HOTFIX_REAL16);
    if (done && is_mistaken_for(HOTFIX_COMPLEX32, MPI_C_LONG_DOUBLE_COMPLEX))
        done = MEND(complex_sum, MPI_SUM, HOTFIX_COMPLEX32) &&
               MEND(complex_product, MPI_PROD, HOTFIX_COMPLEX32);
    if (!done)
        disarm();
    else if (!patches.newest)
        hotfix_not_in_use(FIX_real16_reductions, "a kernel of another format is not in use");
    return done ? NULL : "memory was short";
}

const struct library_fix real16_reductions_fix = {
    .base = {.id = FIX_real16_reductions,
             .arm = arm,
             .disarm = disarm,
             .reads = READS_DATATYPES | READS_OPS},
};
