/* Reduction operations and copies, for one-sided communication. */
#ifndef HOTFIX_HOST_OSC_OPS_H
#define HOTFIX_HOST_OSC_OPS_H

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
    op->o_func.intrinsic.fns[kind](in, in_out, count, element, op->o_func.intrinsic.modules[kind]);
}

/* An equivalent type whose sign the host's MPI_MIN and MPI_MAX get right. op_apply and the
 * disguised operations use it. */
ompi_datatype_t *type_comparable(ompi_datatype_t *element);

static inline bool type_is_miscompared(ompi_datatype_t *element)
{
    return type_comparable(element) != element;
}

/* Call once the host has chosen its implementations of the operations. */
void op_prepare_disguises(void);

/* The same operation, but one that stock does not recognise. So it uses no network atomic: it takes
 * the accumulate lock, fetches, computes and puts back. Not for MPI_NO_OP. */
ompi_op_t *op_disguised(ompi_op_t *op);

/* What to do to one element while stock holds the accumulate lock. */
struct element_step {
    ompi_datatype_t *element;
    ompi_op_t *op;       /* ignored if there is something to compare with */
    const void *compare; /* or NULL */
    void *result;        /* or NULL */
};

/* An operation that takes `step`, for the next accumulate of this thread. osc/rdma, osc/sm and
 * 4.1's osc/ucx apply it before that call returns. */
ompi_op_t *op_for_step(const struct element_step *step);

#endif
