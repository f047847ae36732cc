/* SPDX-License-Identifier: BSD-3-Clause */
/* Accumulates of derived types:
 * - before 6.0, osc/ucx ignores where a contiguous origin type starts, and on 4.1 a derived
 *   target's count;
 * - osc/rdma of 4.1.1 to 4.1.4 scatters the wrong memory into the result after its network atomics;
 * - osc/pt2pt confuses the sides of a long MPI_Get_accumulate with a derived target, and
 *   compares at the target, where only another datatype can avoid the host's faults of sign. */
#include "osc_ucxfix/fixes/rma_accumulate_layouts/rules.h"
#include "osc_ucxfix/lib/passing.h"

#include <limits.h>

static bool misses_start(const struct buffer *origin)
{
    return is_derived(origin) && origin->type->super.true_lb != 0 && buffer_is_contiguous(origin);
}

static bool misses_count(const struct buffer *target)
{
    return !UCX_COUNTS_TARGET_TYPES && is_derived(target) && target->count > 1;
}

static bool ucx_misreads(const struct window *window)
{
    return !UCX_HEEDS_ORIGIN_START && is_on_ucx(window);
}

static enum hotfix_finding detect_on_ucx(const struct window *window,
                                         const struct operation *operation)
{
    (void)window;
    return misses_start(&operation->origin) || misses_count(&operation->target) ? HOTFIX_HIT
                                                                                : HOTFIX_SOUND;
}

static int repair_on_ucx(struct window *window, const struct operation *operation)
{
    ompi_datatype_t *element = type_element(operation->target.type);
    struct operation straight = *operation;
    if (misses_start(&straight.origin))
        straight.origin = as_array(&straight.origin, element);
    if (!misses_count(&straight.target))
        return pass_on(window, &straight);
    if (!is_small_for_ucx(&straight.target, element))
        return pass_in_slices(window, &straight, element, 0, pass_on);
    struct retyping retyping = {0};
    straight.target = retype_shifted(&retyping, &straight.target, 0);
    return pass_retyped(window, &straight, &retyping, pass_on);
}

const struct osc_rule derived_on_ucx = {
    .phase = PHASE_LAYOUTS,
    .applies = ucx_misreads,
    .calls = ARRAY_CALLS,
    .ops = COMPUTING_OPS,
    .traits = SHIFTED_ORIGIN | (UCX_COUNTS_TARGET_TYPES ? 0 : REPEATED_TARGET),
    .detect = detect_on_ucx,
    .repair = repair_on_ucx,
};

static enum hotfix_finding detect_on_rdma(const struct window *window,
                                          const struct operation *operation)
{
    ompi_datatype_t *element = type_element(operation->target.type);
    bool has_atomic = operation->op != MPI_PROD && !locates(operation->op);
    bool may_be_atomic = window->float_atomics
                             ? element->super.size <= sizeof(int64_t) && !type_has_padding(element)
                             : has_atomic && has_atomic_size(element) &&
                                   (type_is_integer(element) || type_is_complex(element));
    if (is_in_memory(window, operation->rank) || !may_be_atomic ||
        !has_short_part(window, operation))
        return HOTFIX_SOUND;
    return has_atomic && is_over_network(window, operation->rank) && rdma_has_atomics_for(element)
               ? HOTFIX_HIT
               : HOTFIX_EXPOSED;
}

/* A substitute operation would keep stock off its atomics too, but leak a buffer for each part. */
static int repair_on_rdma(struct window *window, const struct operation *operation)
{
    return pass_by_runs(window, operation, type_element(operation->target.type));
}

const struct osc_rule fetched_parts_on_rdma = {
    .phase = PHASE_LAYOUTS,
    .applies = has_misplacing_rdma,
    .calls = BOTH_CALLS(GET_ACCUMULATE),
    .ops = EVERY_OP & ~NO_OP,
    .traits = DERIVED | LONG,
    .detect = detect_on_rdma,
    .repair = repair_on_rdma,
};

static bool is_array(const struct buffer *target)
{
    return !is_derived(target) ||
           (target->type->super.true_lb == 0 && type_extent(target->type) >= 0 &&
            buffer_is_contiguous(target) && !type_has_padding(type_element(target->type)));
}

static ompi_datatype_t *element_to_send(const struct operation *operation)
{
    ompi_datatype_t *element = type_element(operation->target.type);
    return compares(operation->op) ? type_comparable(element) : element;
}

static enum hotfix_finding detect_long_fetch(const struct window *window,
                                             const struct operation *operation)
{
    return !is_in_memory(window, operation->rank) && !is_array(&operation->target) &&
                   is_long_for_pt2pt(window, operation)
               ? HOTFIX_EXPOSED
               : HOTFIX_SOUND;
}

static int repair_long_fetch(struct window *window, const struct operation *operation)
{
    return pass_by_runs(window, operation, element_to_send(operation));
}

const struct osc_rule long_fetch_on_pt2pt = {
    .phase = PHASE_LAYOUTS,
    .applies = is_on_pt2pt,
    .calls = BOTH_CALLS(GET_ACCUMULATE),
    .ops = EVERY_OP,
    .traits = DERIVED,
    .detect = detect_long_fetch,
    .repair = repair_long_fetch,
};

/* It matters only where the signs of two values differ. */
static enum hotfix_finding detect_signs(const struct window *window,
                                        const struct operation *operation)
{
    return is_in_memory(window, operation->rank) ? HOTFIX_SOUND : HOTFIX_EXPOSED;
}

/* Its longer description may make the message of a slice long. */
static int pass_slice(struct window *window, const struct operation *slice)
{
    return fetches(slice) && detect_long_fetch(window, slice) != HOTFIX_SOUND
               ? repair_long_fetch(window, slice)
               : pass_on(window, slice);
}

static int repair_signs(struct window *window, const struct operation *operation)
{
    const struct buffer *target = &operation->target;
    ompi_datatype_t *element = element_to_send(operation);
    if (!is_array(target) || buffer_bytes(target) / element->super.size > INT_MAX)
        return pass_in_slices(window, operation, element, 0, pass_slice);
    struct operation comparable = *operation;
    comparable.target = as_array(target, element);
    return pass_on(window, &comparable);
}

const struct osc_rule signs_on_pt2pt = {
    .phase = PHASE_LAYOUTS,
    .applies = is_on_pt2pt,
    .calls = ACCUMULATE_CALLS,
    .ops = COMPARING_OPS,
    .traits = MISCOMPARED,
    .detect = detect_signs,
    .repair = repair_signs,
};
