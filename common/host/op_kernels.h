/* SPDX-License-Identifier: BSD-3-Clause */
/* The functions with which a predefined operation computes. Each operation has a table of them, and
 * ompi_op_ddt_map says which slot serves a datatype; see ompi/op/op.h. */
#ifndef HOTFIX_HOST_OP_KERNELS_H
#define HOTFIX_HOST_OP_KERNELS_H

#include "common/host/op_tables.h"
#include "common/host/patch.h"

/* 4.1 lacks the `const`. */
typedef void hotfix_two_buffers(const void *in, void *in_out, int *count, ompi_datatype_t **type,
                                ompi_op_base_module_t *module);
typedef void hotfix_three_buffers(const void *left, const void *right, void *out, int *count,
                                  ompi_datatype_t **type, ompi_op_base_module_t *module);

struct hotfix_kernel {
    hotfix_two_buffers *of_two;
    hotfix_three_buffers *of_three;
    ompi_op_base_module_t *module_of_two, *module_of_three;
};

enum {
    /* No datatype has it: MPI_INTEGER8 shares that of MPI_INT64_T or MPI_INTEGER. */
    HOTFIX_SPARE_KERNEL_SLOT = OMPI_OP_BASE_TYPE_INTEGER8
};

/* Bits of op_avx_support: the instructions that op/avx uses, of those that the CPU has. */
enum {
    HOTFIX_AVX2 = 0x20,
    HOTFIX_AVX512 = 0x100,
    HOTFIX_AVX512_FOR_BYTES = 0x200
};

/* It is negative for a type that has none. */
static inline int *hotfix_kernel_slot(const ompi_datatype_t *predefined)
{
    return &ompi_op_ddt_map[predefined->id];
}

static inline struct hotfix_kernel hotfix_kernel_in(ompi_op_t *op, int slot)
{
    return (struct hotfix_kernel){
        (hotfix_two_buffers *)op->o_func.intrinsic.fns[slot],
        (hotfix_three_buffers *)hotfix_op_three_buffer_functions(op)[slot],
        hotfix_op_modules(op)[slot], hotfix_op_three_buffer_modules(op)[slot]};
}

/* `of_three` may be NULL, to leave that one alone. */
static inline bool hotfix_replace_kernel(struct hotfix_patches *patches, ompi_op_t *op, int slot,
                                         hotfix_two_buffers *of_two, hotfix_three_buffers *of_three)
{
    return hotfix_replace(patches, &op->o_func.intrinsic.fns[slot], NULL, (void *)of_two,
                          "a kernel of an operation") &&
           (!of_three || hotfix_replace(patches, &hotfix_op_three_buffer_functions(op)[slot], NULL,
                                        (void *)of_three, "a kernel of an operation"));
}

/* Fills the spare slot like `slot`, until MPI ends the operation and releases the modules. */
static inline void hotfix_copy_to_spare_slot(ompi_op_t *op, int slot)
{
    const int spare = HOTFIX_SPARE_KERNEL_SLOT;
    HOTFIX_WRITE(op->o_func.intrinsic.fns[spare], op->o_func.intrinsic.fns[slot]);
    HOTFIX_WRITE(hotfix_op_three_buffer_functions(op)[spare],
                 hotfix_op_three_buffer_functions(op)[slot]);
    HOTFIX_WRITE(hotfix_op_modules(op)[spare], hotfix_op_modules(op)[slot]);
    HOTFIX_WRITE(hotfix_op_three_buffer_modules(op)[spare],
                 hotfix_op_three_buffer_modules(op)[slot]);
    OBJ_RETAIN(hotfix_op_modules(op)[spare]);
    OBJ_RETAIN(hotfix_op_three_buffer_modules(op)[spare]);
}

#endif
