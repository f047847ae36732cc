/* SPDX-License-Identifier: BSD-3-Clause */
/* osc/pt2pt computes an accumulate at its target, where ompi_osc_base_process_op aborts on
 * MPI_SHORT_INT, or cuts the pair in two if it is in a derived type.
 *
 * We send each pair as six bytes (lib/runs.c). No valid call has MPI_MINLOC or MPI_MAXLOC of bytes,
 * so the target knows them by that, and we compute there.
 *
 * Upstream: ompi#1666. */
#include "common/host/osc_private.h"
#include "common/host/patch.h"
#include "common/message.h"
#include "osc_ucxfix/lib/descriptor.h"
#include "osc_ucxfix/lib/passing.h"

#include <string.h>

static struct hotfix_patches patches;
static process_op_function *stock_process;

static int process(PROCESS_OP_PARAMETERS)
{
    if (!locates(op) || type_element(type)->super.size != 1)
        return stock_process(PROCESS_OP_ARGUMENTS);
    struct {
        short value;
        int index;
    } pair;
    memcpy(&pair.value, packed, sizeof pair.value);
    memcpy(&pair.index, (char *)packed + sizeof pair.value, sizeof pair.index);
    op_apply(op, &pair, (char *)target + type->super.true_lb, 1, MPI_SHORT_INT);
    return OMPI_SUCCESS;
}

/* A peer may send before the window is ready here. */
static int create(struct window *window, struct creation *new)
{
    if (window_repairs(window, FIX_pt2pt_short_int) &&
        !hotfix_redirect_import(&patches, code_of_stock(STOCK_PT2PT), "ompi_osc_base_process_op",
                                &stock_process, process))
        hotfix_say("pt2pt_short_int: osc/pt2pt's imports cannot be redirected on %s, so MPI_MINLOC "
                   "or MPI_MAXLOC of MPI_SHORT_INT will end the job there",
                   hotfix_hostname());
    return create_rest(window, new);
}

/* Halves of a pair update nothing, which is right if the target's pair wins. */
static enum hotfix_finding detect(const struct window *window, const struct operation *operation)
{
    if (operation->rank == window->rank)
        return HOTFIX_SOUND;
    return is_derived(&operation->target) ? HOTFIX_EXPOSED : HOTFIX_HIT;
}

static int repair(struct window *window, const struct operation *operation)
{
    return pass_by_runs(window, operation, MPI_SHORT_INT);
}

static const struct osc_rule sent_pairs = {
    .phase = PHASE_LAYOUTS,
    .calls = ACCUMULATE_CALLS,
    .ops = LOCATING_OPS,
    .traits = SPLIT_PAIR,
    .detect = detect,
    .repair = repair,
};

static void disarm(void)
{
    hotfix_undo(&patches);
}

/* window_without_component may give a window to osc/pt2pt, which is not loaded until then. */
const struct osc_fix pt2pt_short_int_fix = {
    .base = {.id = FIX_pt2pt_short_int, .disarm = disarm},
    .components = ON(PT2PT) | ON(NONE),
    .applies = is_on_pt2pt,
    .create = create,
    .rules = RULES(&sent_pairs),
};
