/* SPDX-License-Identifier: BSD-3-Clause */
/* osc/ucx keeps a dynamic window's regions in a table of 32 or 48, which get_dynamic_win_info
 * fetches whole for each operation. ompi_osc_find_attached_region_position misses regions in it or
 * runs past its end, 4.1 reads it while it changes, and an access is looked up by its displacement
 * alone.
 *
 * We make a window of our own on UCP instead: lib/own_window/.
 *
 * Upstream: ompi#13561 is the crash in MPI_Win_attach; no report found for the rest. */
#include "osc_ucxfix/lib/descriptor.h"
#include "osc_ucxfix/lib/replacement.h"

struct attached {
    struct attaching inner;
    bool is_ours;
    _Atomic int slots; /* the fewest that stock would need */
};

/* Stock may find room for a region of less than two bytes in the slot of another. */
static int attach(ompi_win_t *win, void *base, size_t size)
{
    struct attached *attached = window_of(win)->states[OSC_ucx_dynamic_windows];
    int status = attached->inner.attach(win, base, size);
    if (attached->is_ours ? status == MPI_SUCCESS && attached->slots >= UCX_TABLE_SLOTS
                          : status == OMPI_ERR_TEMP_OUT_OF_RESOURCE)
        NOTE_CALL(FIX_ucx_dynamic_windows, HOTFIX_HIT, "MPI_Win_attach",
                  "osc/ucx, all %d slots in use", UCX_TABLE_SLOTS);
    if (status == MPI_SUCCESS && size > 1)
        attached->slots++;
    return status;
}

static int detach(ompi_win_t *win, const void *base)
{
    struct attached *attached = window_of(win)->states[OSC_ucx_dynamic_windows];
    int status = attached->inner.detach(win, base);
    if (status == MPI_SUCCESS && attached->slots > 0)
        attached->slots--;
    return status;
}

static int follow_attaching(struct window *window, int status, bool is_ours)
{
    struct attached *attached = window->states[OSC_ucx_dynamic_windows];
    attached->is_ours = is_ours;
    if (status == MPI_SUCCESS)
        attached->inner = enclose_attaching(window, (struct attaching){attach, detach});
    return status;
}

/* Over several jobs, ucx_joined_jobs makes the same window, and does not fall back on stock's. */
static enum hotfix_finding detect(const struct window *window, const struct creation *new)
{
    return window_repairs(window, FIX_ucx_joined_jobs) && host_spans_jobs(new->comm)
               ? HOTFIX_SOUND
               : HOTFIX_EXPOSED;
}

static int replace(struct window *window, const struct creation *new)
{
    int status = replace_with_own(window, new, FIX_ucx_dynamic_windows, OPAL_ERR_TAKE_NEXT_OPTION);
    return follow_attaching(window, status, true);
}

static int create(struct window *window, struct creation *new)
{
    return follow_attaching(window, create_rest(window, new), false);
}

/* The addresses are in the target's datatype, and no region holds the displacement. */
static enum hotfix_finding detect_absolute(const struct window *window,
                                           const struct operation *operation)
{
    const struct buffer *target = &operation->target;
    (void)window;
    return target->address == 0 && buffer_bytes(target) > 0 ? HOTFIX_HIT : HOTFIX_SOUND;
}

/* Where the fix repairs, stock has a window only if ours could not be made. */
static bool only_observes(const struct window *window)
{
    return !window_repairs(window, FIX_ucx_dynamic_windows);
}

static const struct osc_rule absolute_addresses = {
    .phase = PHASE_REGIONS,
    .applies = only_observes,
    .calls = TRANSFER_CALLS | ARRAY_CALLS,
    .ops = EVERY_OP,
    .traits = ALWAYS,
    .detect = detect_absolute,
    .repair = pass_on,
};

const struct osc_fix ucx_dynamic_windows_fix = {
    .base = {.id = FIX_ucx_dynamic_windows, .arm = require_ucp},
    .components = ON(UCX),
    .applies = is_dynamic,
    .state_size = sizeof(struct attached),
    .detect = detect,
    .replace = replace,
    .create = create,
    .rules = RULES(&absolute_addresses),
};
