/* SPDX-License-Identifier: BSD-3-Clause */
/* Stock gives the network's integer atomics what they cannot do:
 * - ompi_osc_ucx_fetch_and_op adds floating-point numbers as integers. On 4.1 it and
 *   ompi_osc_ucx_compare_and_swap ignore UCX's refusal of a size or an alignment;
 * - ompi_osc_rdma_fetch_and_op_atomic asks for logical operations that the transport lacks,
 * compares unsigned numbers as signed, loses 64-bit bitwise operations on 5.0, and on 4.1 takes
 * complex numbers for integers;
 * - ompi_op_reduce gets the sign of MPI_OFFSET or MPI_UNSIGNED_LONG wrong in MPI_MIN and MPI_MAX.
 *
 * These take stock's other path, under the accumulate lock that its network atomics hold too.
 *
 * Upstream: ompi#6777; commits cd16792874 (osc/ucx) and dfde70f7dd (osc/rdma) mend a part in 5.0.0.
 */
#include "osc_ucxfix/lib/descriptor.h"
#include "osc_ucxfix/lib/passing.h"
#include "osc_ucxfix/lib/substitute_ops.h"

#include <string.h>

/* Some osc/rdma leaks a buffer when it finds that the network cannot do an accumulate, but not if
 * that fetches. It has fetched by the time that it returns. */
static int pass_substituted(struct window *window, const struct operation *operation)
{
    _Alignas(max_align_t) char unwanted[ONE_FRAGMENT];
    const struct buffer *target = &operation->target;
    struct operation locked = *operation;
    locked.op = op_substitute(locked.op);
    if (has_misplacing_rdma(window) && !is_in_memory(window, locked.rank) &&
        locked.kind == ACCUMULATE && !is_derived(&locked.origin) && !is_derived(target) &&
        buffer_bytes(target) <= sizeof unwanted) {
        locked.kind = GET_ACCUMULATE;
        locked.result = (struct buffer){(intptr_t)unwanted, target->count, target->type};
    }
    return pass_on(window, &locked);
}

static bool ucx_ignores_refusals(const struct window *window)
{
    return !UCX_CHECKS_ATOMICS && is_on_ucx(window);
}

/* The alignment depends on the target's base too. */
static enum hotfix_finding detect_refusal(const struct window *window,
                                          const struct operation *operation)
{
    (void)window;
    return has_atomic_size(operation->target.type) ? HOTFIX_EXPOSED : HOTFIX_HIT;
}

static int repair_refused_fetch(struct window *window, const struct operation *operation)
{
    struct operation locked = *operation;
    locked.kind = GET_ACCUMULATE;
    return locked.op == MPI_REPLACE ? pass_substituted(window, &locked) : pass_on(window, &locked);
}

static const struct osc_rule refused_fetch = {
    .phase = PHASE_ATOMICS,
    .applies = ucx_ignores_refusals,
    .calls = CALL(FETCH_AND_OP),
    .ops = OP(SUM) | OP(REPLACE) | NO_OP,
    .traits = UNFIT_FOR_ATOMICS,
    .detect = detect_refusal,
    .repair = repair_refused_fetch,
};

static const struct osc_rule refused_swap = {
    .phase = PHASE_ATOMICS,
    .applies = ucx_ignores_refusals,
    .calls = CALL(COMPARE_AND_SWAP),
    .ops = EVERY_OP,
    .traits = UNFIT_FOR_ATOMICS,
    .detect = detect_refusal,
    .repair = pass_swap_as_accumulate,
};

/* Adding zero is a way to read, and comes out right. Stock reads the operand with the CPU too. */
static enum hotfix_finding detect_float_sum(const struct window *window,
                                            const struct operation *operation)
{
    const struct buffer *target = &operation->target;
    const ompi_datatype_t *type = target->type;
    if (is_derived(target) || target->count != 1 || !is_like(&operation->origin, target) ||
        !has_atomic_size(type) || (UCX_CHECKS_ATOMICS && (type == MPI_FLOAT || type == MPI_DOUBLE)))
        return HOTFIX_SOUND;
    bool adds = memcmp((void *)operation->origin.address, &(uint64_t){0}, type->super.size) != 0;
    return adds && fits_atomics(window, target) ? HOTFIX_HIT : HOTFIX_EXPOSED;
}

static const struct osc_rule float_fetch = {
    .phase = PHASE_ATOMICS,
    .applies = is_on_ucx,
    .calls = CALL(FETCH_AND_OP),
    .ops = OP(SUM),
    .traits = FLOATING,
    .detect = detect_float_sum,
    .repair = pass_substituted,
};

static const struct osc_rule hinted_float_sum = {
    .phase = PHASE_ATOMICS,
    .applies = has_single_intrinsic,
    .calls = ARRAY_CALLS,
    .ops = OP(SUM),
    .traits = FLOATING,
    .detect = detect_float_sum,
    .repair = pass_substituted,
};

static bool is_wide_unsigned(const ompi_datatype_t *type)
{
    return type == MPI_UNSIGNED || type == MPI_UNSIGNED_LONG || type == MPI_UNSIGNED_LONG_LONG ||
           type == MPI_UINT32_T || type == MPI_UINT64_T;
}

static bool is_beyond_atomics(const ompi_op_t *op, const ompi_datatype_t *element)
{
    if (op == MPI_SUM)
        return type_is_complex(element);
    if (compares(op))
        return is_wide_unsigned(element);
    return !(1U << op->op_type & BITWISE_OPS) || element->super.size == 8;
}

/* Apart from a complex sum, it depends on the transport or on the values. */
static enum hotfix_finding detect_on_rdma(const struct window *window,
                                          const struct operation *operation)
{
    const ompi_datatype_t *element = type_element(operation->target.type);
    if (is_in_memory(window, operation->rank) || !has_atomic_size(element) ||
        !is_beyond_atomics(operation->op, element) || !has_short_part(window, operation))
        return HOTFIX_SOUND;
    bool adds_as_integer = operation->op == MPI_SUM && !window->float_atomics;
    return adds_as_integer && is_over_network(window, operation->rank) ? HOTFIX_HIT
                                                                       : HOTFIX_EXPOSED;
}

enum {
    RDMA_FAULTY_OPS = LOGICAL_OPS | COMPARING_OPS | (RDMA_LOSES_WIDE_BITWISE ? BITWISE_OPS : 0)
};

static const struct osc_rule rdma_operations = {
    .phase = PHASE_ATOMICS,
    .applies = is_on_rdma_transport,
    .calls = ACCUMULATE_CALLS,
    .ops = RDMA_FAULTY_OPS,
    .traits = EXACT,
    .detect = detect_on_rdma,
    .repair = pass_substituted,
};

static bool rdma_misreads_complex(const struct window *window)
{
    return RDMA_ADDS_COMPLEX_AS_INTEGER && is_on_rdma_transport(window);
}

static const struct osc_rule rdma_complex_sum = {
    .phase = PHASE_ATOMICS,
    .applies = rdma_misreads_complex,
    .calls = ACCUMULATE_CALLS,
    .ops = OP(SUM),
    .traits = COMPLEX,
    .detect = detect_on_rdma,
    .repair = pass_substituted,
};

/* Where a substitute would leak a buffer for each part, the parts first become calls of their own.
 */
static enum hotfix_finding detect_in_parts(const struct window *window,
                                           const struct operation *operation)
{
    return traits_among(DERIVED | LONG, window, operation) ? detect_on_rdma(window, operation)
                                                           : HOTFIX_SOUND;
}

static int pass_parts(struct window *window, const struct operation *operation)
{
    return pass_by_runs(window, operation, type_element(operation->target.type));
}

static const struct osc_rule rdma_operations_in_parts = {
    .phase = PHASE_LAYOUTS,
    .applies = has_misplacing_rdma,
    .calls = ARRAY_CALLS,
    .ops = RDMA_FAULTY_OPS,
    .traits = EXACT,
    .detect = detect_in_parts,
    .repair = pass_parts,
};

static const struct osc_rule rdma_complex_sum_in_parts = {
    .phase = PHASE_LAYOUTS,
    .applies = has_misplacing_rdma,
    .calls = ARRAY_CALLS,
    .ops = OP(SUM),
    .traits = COMPLEX,
    .detect = detect_in_parts,
    .repair = pass_parts,
};

/* It matters only where the signs of two values differ. osc/pt2pt compares at the target. */
static enum hotfix_finding detect_signs(const struct window *window,
                                        const struct operation *operation)
{
    return is_on_pt2pt(window) && !is_in_memory(window, operation->rank) ? HOTFIX_SOUND
                                                                         : HOTFIX_EXPOSED;
}

static const struct osc_rule wrong_signs = {
    .phase = PHASE_ATOMICS,
    .calls = ACCUMULATE_CALLS,
    .ops = COMPARING_OPS,
    .traits = MISCOMPARED,
    .detect = detect_signs,
    .repair = pass_substituted,
};

const struct osc_fix rma_atomic_types_fix = {
    .base = {.id = FIX_rma_atomic_types},
    .components = ON_ANY_KNOWN,
    .rules = RULES(&refused_fetch, &refused_swap, &float_fetch, &hinted_float_sum, &rdma_operations,
                   &rdma_complex_sum, &rdma_operations_in_parts, &rdma_complex_sum_in_parts,
                   &wrong_signs),
};
