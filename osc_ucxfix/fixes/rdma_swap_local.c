/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi_osc_rdma_compare_and_swap of 4.1.0 to 4.1.4 sends a swap to the network even where the
 * target is the caller or is in shared memory, for which it has no endpoint or no valid address.
 *
 * We pass the swap on as an accumulate, which stock does in memory. That is atomic only if all
 * ranks take the accumulate lock for their swaps.
 *
 * Upstream: ompi#11349; fixed by commit 02dd877d8a, which is in 4.1.5. */
#include "osc_ucxfix/lib/descriptor.h"
#include "osc_ucxfix/lib/passing.h"

/* A network adapter may reach its own process. */
static enum hotfix_finding detect(const struct window *window, const struct operation *swap)
{
    if (is_over_network(window, swap->rank) ||
        !rdma_swaps_on_network(swap->target.type->super.size))
        return HOTFIX_SOUND;
    return window->on_one_node && window->ranks > 1 && !host_rdma_transports().any_registers_memory
               ? HOTFIX_HIT
               : HOTFIX_EXPOSED;
}

static const struct osc_rule local_swap = {
    .phase = PHASE_ATOMICS,
    .calls = CALL(COMPARE_AND_SWAP),
    .ops = EVERY_OP,
    .traits = ALWAYS,
    .detect = detect,
    .repair = pass_swap_as_accumulate,
};

static int create(struct window *window, struct creation *new)
{
    if (window_repairs(window, FIX_rdma_swap_local))
        rdma_lock_swaps(window, new);
    return create_rest(window, new);
}

const struct osc_fix rdma_swap_local_fix = {
    .base = {.id = FIX_rdma_swap_local},
    .components = ON(RDMA),
    .create = create,
    .rules = RULES(&local_swap),
};
