/* SPDX-License-Identifier: BSD-3-Clause */
/* Accumulates of pairs with padding, such as MPI_DOUBLE_INT. Stock measures them by their size in
 * some places and by their extent in others:
 * - osc/ucx computes in a buffer that is too small for more than one;
 * - osc/rdma takes a short array of them to be contiguous;
 * - osc/pt2pt aborts on a predefined target, and misreads all but its short messages;
 * - a walk over two datatypes cuts MPI_SHORT_INT, whose padding is in the middle, in two. */
#include "osc_ucxfix/fixes/rma_accumulate_layouts/rules.h"
#include "osc_ucxfix/lib/passing.h"

static int pass_one_by_one(struct window *window, const struct operation *operation)
{
    return pass_by_runs(window, operation, type_element(operation->target.type));
}

/* Neither half is a whole element, so the walk updates nothing. */
static enum hotfix_finding detect_split(const struct window *window,
                                        const struct operation *operation)
{
    bool walks = is_derived(&operation->origin) || is_derived(&operation->target);
    return walks && is_in_memory(window, operation->rank) ? HOTFIX_HIT : HOTFIX_SOUND;
}

const struct osc_rule split_pairs_in_memory = {
    .phase = PHASE_LAYOUTS,
    .calls = ARRAY_CALLS,
    .ops = LOCATING_OPS,
    .traits = SPLIT_PAIR,
    .detect = detect_split,
    .repair = pass_one_by_one,
};

/* An overrun of a few bytes may stay within what malloc rounds up to. */
static enum hotfix_finding detect_on_ucx(const struct window *window,
                                         const struct operation *operation)
{
    const ompi_datatype_t *pair = type_element(operation->target.type);
    size_t others = buffer_bytes(&operation->target) / pair->super.size - 1;
    size_t overrun = others * (size_t)(type_extent(pair) - pair->super.true_ub);
    (void)window;
    return overrun > 2 * sizeof(max_align_t) ? HOTFIX_HIT : HOTFIX_EXPOSED;
}

static _Thread_local struct packed_pairs {
    ompi_op_t *op;
    ompi_datatype_t *pair;
    ptrdiff_t in_step;
} next_pairs;

static void combine_bytes(void *in, void *in_out, int *bytes, ompi_datatype_t **carrier)
{
    struct packed_pairs next = next_pairs;
    (void)carrier;
    combine_pairs(next.op, in, next.in_step, in_out, (size_t)*bytes / next.pair->super.size,
                  next.pair);
}

/* osc/ucx then fetches the pairs packed. It hands the operation a predefined origin whole, and any
 * other block by block. */
static int pass_as_bytes(struct window *window, const struct operation *operation)
{
    static ompi_op_t combining = {.o_func.c_fn = HOTFIX_OP_FUNCTION(combine_bytes)};
    ompi_datatype_t *pair = type_element(operation->target.type);
    struct retyping retyping = {0};
    struct operation bytes = *operation;
    bool is_packed = is_derived(&bytes.origin);
    if (is_packed && buffer_is_contiguous(&bytes.origin))
        bytes.origin = as_array(&bytes.origin, MPI_BYTE);
    bytes.target = retype_as_bytes(&retyping, &bytes.target);
    next_pairs = (struct packed_pairs){bytes.op, pair,
                                       is_packed ? (ptrdiff_t)pair->super.size : type_extent(pair)};
    bytes.op = &combining;
    return pass_retyped(window, &bytes, &retyping, pass_on);
}

static int repair_on_ucx(struct window *window, const struct operation *operation)
{
    ompi_datatype_t *pair = type_element(operation->target.type);
    if (pair == MPI_SHORT_INT || window->computes_later)
        return pass_one_by_one(window, operation);
    return is_small_for_ucx(&operation->target, pair)
               ? pass_as_bytes(window, operation)
               : pass_in_slices(window, operation, pair, 0, pass_as_bytes);
}

const struct osc_rule pairs_on_ucx = {
    .phase = PHASE_LAYOUTS,
    .applies = is_on_ucx,
    .calls = ARRAY_CALLS,
    .ops = LOCATING_OPS,
    .traits = SEVERAL_PAIRS,
    .detect = detect_on_ucx,
    .repair = repair_on_ucx,
};

static bool is_short_array(const struct window *window, const struct operation *operation)
{
    return operation->target.type != MPI_SHORT_INT &&
           !traits_among(DERIVED | LONG, window, operation);
}

static enum hotfix_finding detect_on_rdma(const struct window *window,
                                          const struct operation *operation)
{
    const struct buffer *target = &operation->target;
    if (is_in_memory(window, operation->rank))
        return HOTFIX_SOUND;
    if (is_short_array(window, operation))
        return is_over_network(window, operation->rank) ? HOTFIX_HIT : HOTFIX_EXPOSED;
    /* The walk ends a fragment even in the middle of a pair. */
    bool is_cut = type_element(target->type) == MPI_SHORT_INT ||
                  (buffer_bytes(target) > window->fragment && is_derived(target) &&
                   has_block_over(target, window->fragment));
    return is_cut ? HOTFIX_EXPOSED : HOTFIX_SOUND;
}

/* With a derived target, stock walks. */
static int repair_on_rdma(struct window *window, const struct operation *operation)
{
    if (!is_short_array(window, operation))
        return pass_one_by_one(window, operation);
    struct retyping retyping = {0};
    struct operation walked = *operation;
    walked.target = retype_shifted(&retyping, &walked.target, 0);
    return pass_retyped(window, &walked, &retyping, pass_on);
}

const struct osc_rule pairs_on_rdma = {
    .phase = PHASE_LAYOUTS,
    .applies = is_on_rdma_transport,
    .calls = ACCUMULATE_CALLS,
    .ops = LOCATING_OPS | OP(REPLACE) | NO_OP,
    .traits = SEVERAL_PAIRS | SPLIT_PAIR,
    .detect = detect_on_rdma,
    .repair = repair_on_rdma,
};

static enum hotfix_finding detect_on_pt2pt(const struct window *window,
                                           const struct operation *operation)
{
    const struct buffer *target = &operation->target;
    const ompi_datatype_t *pair = type_element(target->type);
    if (is_in_memory(window, operation->rank) || (!computes(operation->op) && !fetches(operation)))
        return HOTFIX_SOUND;
    if (computes(operation->op) && !is_derived(target))
        return HOTFIX_HIT;
    bool misreads = pair == MPI_SHORT_INT || is_long_for_pt2pt(window, operation) ||
                    (buffer_bytes(target) > pair->super.size &&
                     (fetches(operation) || has_block_over(target, pair->super.size)));
    return misreads ? HOTFIX_EXPOSED : HOTFIX_SOUND;
}

const struct osc_rule pairs_on_pt2pt = {
    .phase = PHASE_LAYOUTS,
    .applies = is_on_pt2pt,
    .calls = ACCUMULATE_CALLS,
    .ops = LOCATING_OPS | OP(REPLACE),
    .traits = PAIR,
    .detect = detect_on_pt2pt,
    .repair = pass_one_by_one,
};
