/* Accumulates of pairs with padding, such as MPI_DOUBLE_INT. Stock measures them by their size in
 * some places and by their extent in others:
 * - osc/ucx computes in a buffer that is too small for more than one;
 * - osc/rdma takes a short array of them to be contiguous;
 * - osc/pt2pt aborts on a predefined target, and misreads all but its short messages;
 * - where a walk over two datatypes finds pairs that touch, it steps over them by the extent;
 * - that walk also cuts MPI_SHORT_INT, whose padding is in the middle, in two.
 *
 * Every other call goes to stock as it is. */
#include "osc_ucxfix/fixes.h"
#include "osc_ucxfix/pair_ops.h"

enum remedy {
    NONE,
    PACKED_OP,      /* stock's walk, with an operation that steps by the size */
    DERIVED_TARGET, /* so that stock walks */
    AS_BYTES,
    ONE_BY_ONE
};

static bool has_several(const struct operation *operation, const ompi_datatype_t *pair)
{
    return buffer_bytes(&operation->target) > pair->super.size;
}

/* In a predefined buffer no pairs touch, so the walk takes them one at a time. */
static enum remedy remedy_for_walk(const struct operation *operation)
{
    return computes(operation->op) && is_derived(&operation->origin) &&
                   is_derived(&operation->target)
               ? PACKED_OP
               : NONE;
}

static enum remedy remedy_in_memory(const struct operation *operation, const ompi_datatype_t *pair)
{
    bool walks = is_derived(&operation->origin) || is_derived(&operation->target);
    if (pair == MPI_SHORT_INT && walks && computes(operation->op))
        return ONE_BY_ONE;
    return remedy_for_walk(operation);
}

static enum remedy remedy_on_ucx(const struct window *window, const struct operation *operation,
                                 const ompi_datatype_t *pair)
{
    if (!locates(operation->op) || !has_several(operation, pair))
        return NONE;
    return pair == MPI_SHORT_INT || window->computes_later ? ONE_BY_ONE : AS_BYTES;
}

static enum remedy remedy_on_rdma(const struct window *window, const struct operation *operation,
                                  const ompi_datatype_t *pair)
{
    const struct buffer *target = &operation->target;
    bool is_long = buffer_bytes(target) > window->fragment;
    /* The walk ends a fragment even in the middle of a pair. */
    if (pair == MPI_SHORT_INT ||
        (is_long && is_derived(target) && has_block_over(target, window->fragment)))
        return ONE_BY_ONE;
    if (is_long || is_derived(&operation->origin) || is_derived(target) ||
        is_derived(&operation->result))
        return remedy_for_walk(operation);
    return has_several(operation, pair) ? DERIVED_TARGET : NONE;
}

static enum remedy remedy_on_pt2pt(const struct window *window, const struct operation *operation,
                                   const ompi_datatype_t *pair)
{
    const struct buffer *target = &operation->target;
    if (operation->op == MPI_NO_OP || (operation->op == MPI_REPLACE && !fetches(operation)))
        return NONE;
    if (pair == MPI_SHORT_INT || is_long_for_pt2pt(window, operation) ||
        (computes(operation->op) && !is_derived(target)))
        return ONE_BY_ONE;
    if (!has_several(operation, pair))
        return NONE;
    return fetches(operation) || has_block_over(target, pair->super.size) ? ONE_BY_ONE : NONE;
}

static enum remedy remedy_for(const struct window *window, const struct operation *operation,
                              const ompi_datatype_t *pair)
{
    if (is_in_memory(window, operation->rank))
        return remedy_in_memory(operation, pair);
    if (window->component == STOCK_UCX)
        return remedy_on_ucx(window, operation, pair);
    return window->component == STOCK_RDMA ? remedy_on_rdma(window, operation, pair)
                                           : remedy_on_pt2pt(window, operation, pair);
}

/* osc/ucx then fetches the pairs packed. It hands the operation a predefined origin whole, and any
 * other block by block. */
static int pass_as_bytes(struct window *window, const struct operation *operation)
{
    ompi_datatype_t *pair = type_element(operation->target.type);
    struct retyping retyping = {0};
    struct operation bytes = *operation;
    bool is_packed = is_derived(&bytes.origin);
    if (is_packed && buffer_is_contiguous(&bytes.origin))
        bytes.origin = as_array(&bytes.origin, MPI_BYTE);
    bytes.target = retype_as_bytes(&retyping, &bytes.target);
    bytes.op = op_for_pair_bytes(bytes.op, pair, is_packed);
    return pass_retyped(window, &bytes, &retyping, repair_atomics);
}

int repair_pairs(struct window *window, const struct operation *operation, ompi_datatype_t *pair,
                 repair *otherwise)
{
    enum remedy remedy = remedy_for(window, operation, pair);
    if (remedy == NONE)
        return otherwise(window, operation);
    if (remedy != PACKED_OP) /* which counts for itself */
        hotfix_count(FIX_rma_accumulate_layouts);
    if (remedy == ONE_BY_ONE)
        return pass_by_runs(window, operation, pair);
    if (remedy == AS_BYTES)
        return is_small_for_ucx(&operation->target, pair)
                   ? pass_as_bytes(window, operation)
                   : pass_in_slices(window, operation, pair, 0, pass_as_bytes);

    struct retyping retyping = {0};
    struct operation repaired = *operation;
    if (remedy == PACKED_OP)
        repaired.op = op_for_packed_pairs(repaired.op);
    else
        repaired.target = retype_shifted(&retyping, &repaired.target, 0);
    return pass_retyped(window, &repaired, &retyping, repair_atomics);
}
