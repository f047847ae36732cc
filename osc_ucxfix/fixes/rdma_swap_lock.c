/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi_osc_rdma_compare_and_swap takes MPI's default hint as leave to swap without the accumulate
 * lock. An accumulate that fetches, computes and puts back under that lock then undoes the swap.
 *
 * We make the swaps take the lock. No rank can see the race itself. The nearest sign of it is a
 * process that updates one element in both ways, as its peers then probably do, and that is
 * counted.
 *
 * Upstream: no report found. */
#include "osc_ucxfix/lib/descriptor.h"

/* Threads may mix two swaps here, which only loses a count. */
struct last_swap {
    bool is_prone; /* the window's swaps would go without the lock */
    _Atomic bool has_swapped;
    _Atomic int rank;
    _Atomic intptr_t displacement;
};

static bool covers(const struct window *window, const struct buffer *target, intptr_t displacement)
{
    ptrdiff_t lowest, span = opal_datatype_span(&target->type->super, target->count, &lowest);
    ptrdiff_t offset = (displacement - target->address) * window->unit;
    return offset >= lowest && offset - lowest < span;
}

static bool uses_only_atomics(const struct window *window, const struct operation *accumulate)
{
    return is_over_network(window, accumulate->rank) && accumulate->op != MPI_PROD &&
           (size_t)accumulate->target.count <= window->most_atomics &&
           !is_derived(&accumulate->target) && rdma_has_atomics_for(accumulate->target.type);
}

static int watch_accumulate(struct window *window, const struct operation *accumulate)
{
    const struct last_swap *last = window->states[OSC_rdma_swap_lock];
    if (last->has_swapped && accumulate->rank == last->rank &&
        covers(window, &accumulate->target, last->displacement) &&
        !uses_only_atomics(window, accumulate))
        note_repair(window, FIX_rdma_swap_lock);
    return pass_on(window, accumulate);
}

static bool is_prone(const struct window *window)
{
    const struct last_swap *last = window->states[OSC_rdma_swap_lock];
    return last->is_prone;
}

static const struct osc_rule update_after_swap = {
    .phase = PHASE_LOCKS,
    .applies = is_prone,
    .calls = ACCUMULATE_CALLS,
    .ops = EVERY_OP & ~NO_OP,
    .traits = ON_DEMAND,
    .watch = watch_accumulate,
};

static int watch_swap(struct window *window, const struct operation *swap)
{
    struct last_swap *last = window->states[OSC_rdma_swap_lock];
    if (rdma_swaps_on_network(swap->target.type->super.size)) {
        note_operation(window, FIX_rdma_swap_lock, HOTFIX_EXPOSED, swap);
        last->rank = swap->rank;
        last->displacement = swap->target.address;
        if (!last->has_swapped && window_repairs(window, FIX_rdma_swap_lock)) {
            add_triggers(window, &update_after_swap);
            last->has_swapped = true;
        }
    }
    return pass_on(window, swap);
}

static const struct osc_rule swap_without_lock = {
    .phase = PHASE_LOCKS,
    .applies = is_prone,
    .calls = CALL(COMPARE_AND_SWAP),
    .ops = EVERY_OP,
    .traits = ALWAYS,
    .watch = watch_swap,
};

/* A program that gives accumulate_ops itself promises not to mix operations. */
static int create(struct window *window, struct creation *new)
{
    struct last_swap *last = window->states[OSC_rdma_swap_lock];
    if (hint_is_given(new, "accumulate_ops"))
        return create_rest(window, new);
    last->is_prone = window->ranks > 1 && !(window->on_one_node && rdma_swaps_in_memory());
    if (window_repairs(window, FIX_rdma_swap_lock))
        rdma_lock_swaps(window, new);
    return create_rest(window, new);
}

const struct osc_fix rdma_swap_lock_fix = {
    .base = {.id = FIX_rdma_swap_lock},
    .components = ON(RDMA),
    .state_size = sizeof(struct last_swap),
    .create = create,
    .rules = RULES(&swap_without_lock, &update_after_swap),
};
