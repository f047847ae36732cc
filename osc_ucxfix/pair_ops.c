#include "osc_ucxfix/pair_ops.h"

#include "common/host/osc_ops.h"
#include "common/plugin.h"

static void combine(ompi_op_t *op, char *in, ptrdiff_t in_step, char *in_out, size_t count,
                    ompi_datatype_t *pair)
{
    for (int one = 1; count > 0; count--, in += in_step, in_out += pair->super.size)
        op_apply_predefined(op, in, in_out, &one, &pair);
}

static __attribute__((noinline)) void combine_touching(ompi_op_t *op, void *in, void *in_out,
                                                       int count, ompi_datatype_t *pair)
{
    hotfix_count(FIX_rma_accumulate_layouts);
    combine(op, in, (ptrdiff_t)pair->super.size, in_out, (size_t)count, pair);
}

/* Nearly always they come one at a time, as stock expects. */
static inline void combine_run(ompi_op_t *op, void *in, void *in_out, int *count,
                               ompi_datatype_t **pair)
{
    if (*count == 1)
        op_apply_predefined(op, in, in_out, count, pair);
    else
        combine_touching(op, in, in_out, *count, *pair);
}

static void keep_greatest(void *in, void *in_out, int *count, ompi_datatype_t **pair)
{
    combine_run(MPI_MAXLOC, in, in_out, count, pair);
}

static void keep_least(void *in, void *in_out, int *count, ompi_datatype_t **pair)
{
    combine_run(MPI_MINLOC, in, in_out, count, pair);
}

ompi_op_t *op_for_packed_pairs(const ompi_op_t *op)
{
    static ompi_op_t greatest = {.o_func.c_fn = keep_greatest}, least = {.o_func.c_fn = keep_least};
    return op == MPI_MAXLOC ? &greatest : &least;
}

static _Thread_local struct pair_bytes {
    ompi_op_t *op;
    ompi_datatype_t *pair;
    ptrdiff_t in_step;
} next_pairs;

static void combine_bytes(void *in, void *in_out, int *bytes, ompi_datatype_t **carrier)
{
    struct pair_bytes next = next_pairs;
    (void)carrier;
    combine(next.op, in, next.in_step, in_out, (size_t)*bytes / next.pair->super.size, next.pair);
}

ompi_op_t *op_for_pair_bytes(ompi_op_t *op, ompi_datatype_t *pair, bool origin_is_packed)
{
    static ompi_op_t combining = {.o_func.c_fn = combine_bytes};
    ptrdiff_t in_step = origin_is_packed ? (ptrdiff_t)pair->super.size : type_extent(pair);
    next_pairs = (struct pair_bytes){op, pair, in_step};
    return &combining;
}
