/* SPDX-License-Identifier: BSD-3-Clause */
#include "osc_ucxfix/lib/substitute_ops.h"

#include "common/lib/assertion.h"

#include <string.h>
#include <sys/param.h>

static void keep_least(void *in, void *in_out, int *count, ompi_datatype_t **element)
{
    op_apply(MPI_MIN, in, in_out, *count, *element);
}

static void keep_greatest(void *in, void *in_out, int *count, ompi_datatype_t **element)
{
    op_apply(MPI_MAX, in, in_out, *count, *element);
}

static void replace(void *in, void *in_out, int *count, ompi_datatype_t **element)
{
    copy_buffer(&(struct buffer){(intptr_t)in_out, *count, *element},
                &(struct buffer){(intptr_t)in, *count, *element});
}

static ompi_op_t substitutes[OMPI_OP_NUM_OF_TYPES] = {
    [OMPI_OP_MIN] = {.o_func.c_fn = HOTFIX_OP_FUNCTION(keep_least)},
    [OMPI_OP_MAX] = {.o_func.c_fn = HOTFIX_OP_FUNCTION(keep_greatest)},
    [OMPI_OP_REPLACE] = {.o_func.c_fn = HOTFIX_OP_FUNCTION(replace)},
};

/* osc/ucx knows an operation by its address, and osc/rdma by its op_type. */
void op_prepare_substitutes(void)
{
    ompi_op_t *const computing[] = {MPI_SUM, MPI_PROD, MPI_LAND, MPI_BAND,   MPI_LOR,
                                    MPI_BOR, MPI_LXOR, MPI_BXOR, MPI_MAXLOC, MPI_MINLOC};
    for (size_t i = 0; i < sizeof computing / sizeof *computing; i++) {
        ompi_op_t *substitute = &substitutes[computing[i]->op_type];
        *substitute = *computing[i];
        substitute->op_type = OMPI_OP_NULL;
    }
}

ompi_op_t *op_substitute(ompi_op_t *op)
{
    HOTFIX_ASSERT(op != MPI_NO_OP);
    return op->op_type == OMPI_OP_NULL ? op : &substitutes[op->op_type];
}

static _Thread_local struct element_step next_step;

static void take_step(void *in, void *in_out, int *count, ompi_datatype_t **carrier)
{
    struct element_step step = next_step;
    (void)carrier;
    bool replaces = step.op == MPI_REPLACE;
    if (step.compare) {
        /* Both may be on a GPU. */
        char expected[2 * sizeof(long double)], found[sizeof expected];
        size_t size = MIN(step.element->super.size, sizeof expected);
        copy_bytes(expected, step.compare, size);
        copy_bytes(found, in_out, size);
        replaces = memcmp(expected, found, size) == 0;
    }
    if (step.result)
        replace(in_out, step.result, count, &step.element);
    if (replaces)
        replace(in, in_out, count, &step.element);
    else if (!step.compare && step.op != MPI_NO_OP)
        op_apply(step.op, in, in_out, *count, step.element);
}

ompi_op_t *op_for_step(const struct element_step *step)
{
    static ompi_op_t stepping = {.o_func.c_fn = HOTFIX_OP_FUNCTION(take_step)};
    next_step = *step;
    return &stepping;
}
