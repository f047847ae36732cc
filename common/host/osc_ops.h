/* SPDX-License-Identifier: BSD-3-Clause */
/* Reduction operations and copies, for one-sided communication. */
#ifndef HOTFIX_HOST_OSC_OPS_H
#define HOTFIX_HOST_OSC_OPS_H

#include "common/host/op_tables.h"
#include "common/host/osc_blocks.h"

static inline bool type_is_integer(const ompi_datatype_t *type)
{
    return (type->super.flags & OMPI_DATATYPE_FLAG_DATA_TYPE) == OMPI_DATATYPE_FLAG_DATA_INT;
}

static inline bool type_is_complex(const ompi_datatype_t *type)
{
    return (type->super.flags & OMPI_DATATYPE_FLAG_DATA_TYPE) == OMPI_DATATYPE_FLAG_DATA_COMPLEX;
}

static inline bool type_is_real_or_complex(const ompi_datatype_t *type)
{
    return type->super.flags & OMPI_DATATYPE_FLAG_DATA_FLOAT;
}

/* Either side may be on a GPU, and `to` may be the larger. */
int copy_buffer(const struct buffer *to, const struct buffer *from);
int copy_bytes(void *to, const void *from, size_t size);

/* For an operation that computes: not MPI_REPLACE or MPI_NO_OP. */
void op_apply(ompi_op_t *op, const void *in, void *in_out, int count, ompi_datatype_t *element);

/* The host's own function for a predefined operation and type. */
static inline void op_apply_predefined(ompi_op_t *op, void *in, void *in_out, int *count,
                                       ompi_datatype_t **element)
{
    int kind = ompi_op_ddt_map[(*element)->id];
    op->o_func.intrinsic.fns[kind](in, in_out, count, element, hotfix_op_modules(op)[kind]);
}

/* The types whose sign this host's MPI_MIN and MPI_MAX get wrong. Unused places hold NULL. */
extern struct miscompared_type {
    ompi_datatype_t *type, *equivalent;
} miscompared_types[2] __attribute__((visibility("hidden")));

void type_find_miscompared(void);

static inline bool type_is_miscompared(const ompi_datatype_t *element)
{
    return element == miscompared_types[0].type || element == miscompared_types[1].type;
}

/* An equivalent type that the host compares correctly. op_apply uses it. */
ompi_datatype_t *type_comparable(ompi_datatype_t *element);

#endif
