/* SPDX-License-Identifier: BSD-3-Clause */
/* Where stock's walk over two datatypes finds pairs that touch, it hands the whole run to the
 * operation, which steps over them by their extent. Only the walk knows, so we give it an operation
 * that looks at each run. In a predefined buffer no pairs touch. */
#include "osc_ucxfix/fixes/rma_accumulate_layouts/rules.h"

/* This thread's accumulate, in which nothing has been found yet. */
static _Thread_local struct {
    const struct window *window;
    const struct operation *operation;
} watched;

static __attribute__((noinline)) void combine_touching(ompi_op_t *op, void *in, void *in_out,
                                                       int *count, ompi_datatype_t **pair)
{
    if (*count > 1 && watched.operation) {
        note_operation(watched.window, FIX_rma_accumulate_layouts, HOTFIX_HIT, watched.operation);
        note_repair(watched.window, FIX_rma_accumulate_layouts);
        watched.operation = NULL;
    }
    if (window_repairs(watched.window, FIX_rma_accumulate_layouts))
        combine_pairs(op, in, (ptrdiff_t)(*pair)->super.size, in_out, (size_t)*count, *pair);
    else
        op_apply_predefined(op, in, in_out, count, pair);
}

/* Nearly always they come one at a time, as stock expects. */
static inline void combine_run(ompi_op_t *op, void *in, void *in_out, int *count,
                               ompi_datatype_t **pair)
{
    if (*count == 1)
        op_apply_predefined(op, in, in_out, count, pair);
    else
        combine_touching(op, in, in_out, count, pair);
}

static void keep_greatest(void *in, void *in_out, int *count, ompi_datatype_t **pair)
{
    combine_run(MPI_MAXLOC, in, in_out, count, pair);
}

static void keep_least(void *in, void *in_out, int *count, ompi_datatype_t **pair)
{
    combine_run(MPI_MINLOC, in, in_out, count, pair);
}

/* These components compute before the call returns. */
static int watch(struct window *window, const struct operation *operation)
{
    static ompi_op_t greatest = {.o_func.c_fn = HOTFIX_OP_FUNCTION(keep_greatest)},
                     least = {.o_func.c_fn = HOTFIX_OP_FUNCTION(keep_least)};
    if (is_on_pt2pt(window) && !is_in_memory(window, operation->rank))
        return pass_on(window, operation);
    struct operation walked = *operation;
    walked.op = operation->op == MPI_MAXLOC ? &greatest : &least;
    watched.window = window;
    watched.operation = operation;
    return pass_on(window, &walked);
}

static bool walks_two_types(const struct window *window)
{
    return !is_on_ucx(window);
}

const struct osc_rule touching_pairs = {
    .phase = PHASE_WALK,
    .applies = walks_two_types,
    .calls = ARRAY_CALLS,
    .ops = LOCATING_OPS,
    .traits = DERIVED_PAIRS,
    .watch = watch,
};
