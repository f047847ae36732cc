/* SPDX-License-Identifier: BSD-3-Clause */
/* Reduction operations that stock does not recognise, for repairs to pass in place of MPI's. */
#ifndef OSC_UCXFIX_SUBSTITUTE_OPS_H
#define OSC_UCXFIX_SUBSTITUTE_OPS_H

#include "common/host/osc_ops.h"

/* Call once the host has chosen its implementations of the operations. */
void op_prepare_substitutes(void);

/* The same operation, for which stock uses no network atomic: it takes the accumulate lock,
 * fetches, computes and puts back. Not for MPI_NO_OP. */
ompi_op_t *op_substitute(ompi_op_t *op);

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
