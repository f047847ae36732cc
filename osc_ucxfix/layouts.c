/* Stock's accumulates misread some datatypes:
 * - all components have trouble with padded pairs, which pairs.c describes;
 * - osc/ucx ignores where a contiguous origin type starts, and on 4.1 a derived target's count;
 * - 4.1's osc/ucx lets a replacement overtake the fetch before it;
 * - osc/rdma up to 4.1.4 scatters the wrong memory into the result after its network atomics;
 * - osc/pt2pt confuses the sides of a long MPI_Get_accumulate with a derived target, and
 *   compares at the target, where only another datatype can avoid the host's faults of sign.
 *
 * We hand over the same data in a form that stock reads correctly. */
#include "common/host/osc_host.h"
#include "common/host/osc_ops.h"
#include "osc_ucxfix/fixes.h"
#include "osc_ucxfix/pieces.h"
#include "osc_ucxfix/retype.h"

#include <limits.h>

static int pass_with_count_of_one(struct window *window, struct operation operation,
                                  ompi_datatype_t *element)
{
    if (!is_small_for_ucx(&operation.target, element))
        return pass_in_slices(window, &operation, element, 0, repair_atomics);
    struct retyping retyping = {0};
    operation.target = retype_shifted(&retyping, &operation.target, 0);
    return pass_retyped(window, &operation, &retyping, repair_atomics);
}

static int repair_on_ucx(struct window *window, const struct operation *operation)
{
    const struct buffer *origin = &operation->origin, *target = &operation->target;
    if (HOST_IS_4_1 && operation->op == MPI_REPLACE && operation->kind == GET_ACCUMULATE)
        return pass_fetch_first(window, operation);
    bool starts_late =
        is_derived(origin) && origin->type->super.true_lb != 0 && buffer_is_contiguous(origin);
    bool repeats = HOST_IS_4_1 && is_derived(target) && target->count > 1;
    if (!computes(operation->op) || !(starts_late || repeats))
        return repair_atomics(window, operation);

    hotfix_count(FIX_rma_accumulate_layouts);
    ompi_datatype_t *element = type_element(target->type);
    struct operation straight = *operation;
    if (starts_late)
        straight.origin = as_array(origin, element);
    return repeats ? pass_with_count_of_one(window, straight, element)
                   : repair_atomics(window, &straight);
}

/* Whether osc/rdma tries its network atomics on some part of the operation. */
static bool has_short_part(const struct window *window, const struct operation *operation,
                           ompi_datatype_t *element)
{
    struct operation walked = *operation;
    struct pieces pieces;
    walked.result.count = 0;
    bool found = pieces_open(&pieces, &walked, element) != MPI_SUCCESS;
    while (pieces.left > 0 && !found) {
        size_t most = window->fragment / element->super.size;
        size_t count = (size_t)pieces_front(&pieces, most ? most : 1).target.count;
        found = count <= window->most_atomics;
        pieces_skip(&pieces, count);
    }
    pieces_close(&pieces);
    return found;
}

/* A disguise keeps these releases off their atomics, but they then leak a buffer for each part.
 * So it serves only for what the network cannot compute, where stock leaks it anyway. */
static int repair_on_early_rdma(struct window *window, const struct operation *operation)
{
    ompi_datatype_t *element = type_element(operation->target.type);
    bool in_parts = is_derived(&operation->origin) || is_derived(&operation->target) ||
                    is_derived(&operation->result) ||
                    buffer_bytes(&operation->target) > window->fragment;
    if (!in_parts || operation->op == MPI_NO_OP || element->super.size > sizeof(int64_t) ||
        type_has_padding(element))
        return repair_atomics(window, operation);
    bool is_for_network = type_is_integer(element) && element->super.size >= sizeof(int32_t) &&
                          operation->op != MPI_PROD && !locates(operation->op);
    if (((fetches(operation) && is_for_network) || rdma_computes_wrongly(operation)) &&
        has_short_part(window, operation, element)) {
        hotfix_count(FIX_rma_accumulate_layouts);
        return pass_by_runs(window, operation, element);
    }
    /* On a dynamic window, the operation may yet be cut into other parts. */
    if (!fetches(operation) || (is_for_network && !window->by_region))
        return repair_atomics(window, operation);
    hotfix_count(FIX_rma_accumulate_layouts);
    struct operation plain = *operation;
    plain.op = op_disguised(plain.op);
    return repair_atomics(window, &plain);
}

static int repair_on_pt2pt(struct window *window, const struct operation *operation)
{
    const struct buffer *target = &operation->target;
    ompi_datatype_t *element = type_element(target->type);
    ompi_datatype_t *sound = compares(operation->op) ? type_comparable(element) : element;
    bool is_array = !is_derived(target) ||
                    (target->type->super.true_lb == 0 && type_extent(target->type) >= 0 &&
                     buffer_is_contiguous(target) && !type_has_padding(element));
    if (fetches(operation) && !is_array && is_long_for_pt2pt(window, operation)) {
        hotfix_count(FIX_rma_accumulate_layouts);
        return pass_by_runs(window, operation, sound);
    }
    if (sound == element)
        return repair_atomics(window, operation);
    hotfix_count(FIX_rma_accumulate_layouts);
    if (!is_array || buffer_bytes(target) / sound->super.size > INT_MAX)
        return pass_in_slices(window, operation, sound, 0, repair_on_pt2pt);
    struct operation comparable = *operation;
    comparable.target = as_array(target, sound);
    return repair_atomics(window, &comparable);
}

static repair *repair_for(const struct window *window, int rank)
{
    if (window->component == STOCK_UCX)
        return repair_on_ucx;
    if (is_in_memory(window, rank))
        return repair_atomics;
    if (window->component == STOCK_PT2PT)
        return repair_on_pt2pt;
    return is_early_rdma(window) ? repair_on_early_rdma : repair_atomics;
}

int repair_layouts(struct window *window, const struct operation *operation)
{
    if (!operation->op || operation->target.count == 0 ||
        !window_has(window, FIX_rma_accumulate_layouts))
        return repair_atomics(window, operation);
    repair *next = repair_for(window, operation->rank);
    bool pairs_matter =
        locates(operation->op) || (!computes(operation->op) && window->component != STOCK_UCX);
    if (!pairs_matter)
        return next(window, operation);
    ompi_datatype_t *element = type_element(operation->target.type);
    return type_has_padding(element) ? repair_pairs(window, operation, element, next)
                                     : next(window, operation);
}
