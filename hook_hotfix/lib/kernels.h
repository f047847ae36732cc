/* SPDX-License-Identifier: BSD-3-Clause */
/* Kernels of ours, which look at the operands and hand them to one of two others. */
#ifndef HOOK_HOTFIX_KERNELS_H
#define HOOK_HOTFIX_KERNELS_H

#include "common/host/op_kernels.h"

struct kernels {
    struct hotfix_kernel stock, right;
};

struct operands {
    const void *left, *right;
    int count;
    ompi_datatype_t *type;
};

/* Defines NAME, which the fix fills in, and the kernels NAME_of_two and NAME_of_three. They take
 * the right one if repairs(operands) says so. */
#define CHOOSING_KERNELS(name, repairs)                                                            \
    static struct kernels name;                                                                    \
    static void name##_of_two(const void *in, void *in_out, int *count, ompi_datatype_t **type,    \
                              ompi_op_base_module_t *module)                                       \
    {                                                                                              \
        (void)module;                                                                              \
        const struct hotfix_kernel *kernel =                                                       \
            repairs((struct operands){in, in_out, *count, *type}) ? &(name).right : &(name).stock; \
        kernel->of_two(in, in_out, count, type, kernel->module_of_two);                            \
    }                                                                                              \
    static void name##_of_three(const void *left, const void *right, void *out, int *count,        \
                                ompi_datatype_t **type, ompi_op_base_module_t *module)             \
    {                                                                                              \
        (void)module;                                                                              \
        const struct hotfix_kernel *kernel =                                                       \
            repairs((struct operands){left, right, *count, *type}) ? &(name).right                 \
                                                                   : &(name).stock;                \
        kernel->of_three(left, right, out, count, type, kernel->module_of_three);                  \
    }

/* Puts them into a slot of `op`. False if memory is short. */
#define INSTALL_KERNELS(patches, name, op, slot, right_kernel)            \
    ((name) = (struct kernels){hotfix_kernel_in(op, slot), right_kernel}, \
     hotfix_replace_kernel(patches, op, slot, name##_of_two, name##_of_three))

#endif
