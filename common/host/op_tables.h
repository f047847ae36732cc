/* SPDX-License-Identifier: BSD-3-Clause */
/* The tables in a predefined ompi_op_t: the functions for two buffers and their modules, and the
 * same for three. Each has an entry for every kind of element, and 4.1.2 added two kinds, so only
 * the first starts where the headers say. Reach the others through this file, and never through an
 * inline function of Open MPI's such as ompi_op_reduce. */
#ifndef HOTFIX_HOST_OP_TABLES_H
#define HOTFIX_HOST_OP_TABLES_H

#include "series.h"

enum {
    HOTFIX_OP_BYTES_PER_KIND = 4 * sizeof(void *)
};

static inline size_t hotfix_op_size(size_t kinds)
{
    return sizeof(ompi_op_t) + (kinds - OMPI_OP_BASE_TYPE_MAX) * HOTFIX_OP_BYTES_PER_KIND;
}

/* The running host's OMPI_OP_BASE_TYPE_MAX. ompi_op_ddt_map gives a datatype's kind. */
static inline size_t hotfix_op_kinds(void)
{
    return (ompi_op_t_class.cls_sizeof - hotfix_op_size(0)) / HOTFIX_OP_BYTES_PER_KIND;
}

static inline ompi_op_base_module_t **hotfix_op_modules(ompi_op_t *op)
{
    return (void *)((void **)&op->o_func + hotfix_op_kinds());
}

static inline ompi_op_base_3buff_handler_fn_t *hotfix_op_three_buffer_functions(ompi_op_t *op)
{
    return (void *)((void **)&op->o_func + 2 * hotfix_op_kinds());
}

static inline ompi_op_base_module_t **hotfix_op_three_buffer_modules(ompi_op_t *op)
{
    return (void *)((void **)&op->o_func + 3 * hotfix_op_kinds());
}

/* An MPI_User_function, as o_func.c_fn takes it. */
#define HOTFIX_OP_FUNCTION(function) \
    _Generic(function, MPI_User_function * : (ompi_op_c_handler_fn_t *)(function))

/* The host's own way to apply any operation. Its header would clash with our names. */
OMPI_DECLSPEC int mca_coll_base_reduce_local(const void *left, void *right, hotfix_count_t count,
                                             ompi_datatype_t *type, ompi_op_t *op,
                                             mca_coll_base_module_t *module);

#endif
