/* SPDX-License-Identifier: BSD-3-Clause */
/* With osc_ucx_enable_nonblocking_accumulate, ompi_osc_ucx_req_completion goes on with an
 * accumulate inside a callback of UCX. Its fence there can enter UCX's progress again, which
 * crashes. It also cuts the displacement to an int.
 *
 * We turn the parameter off, which is its default.
 *
 * Upstream: no report found. */
#include "common/host/patch.h"
#include "common/host/variables.h"
#include "osc_ucxfix/lib/descriptor.h"

static bool was_asked_for;

/* Stock ignores the parameter for a dynamic window. */
static enum hotfix_finding detect(const struct window *window, const struct creation *new)
{
    (void)new;
    return was_asked_for && !is_dynamic(window) ? HOTFIX_EXPOSED : HOTFIX_SOUND;
}

static const char *arm(void)
{
    bool *is_on = hotfix_storage_as(hotfix_variable("osc_ucx_enable_nonblocking_accumulate"),
                                    MCA_BASE_VAR_TYPE_BOOL);
    was_asked_for = is_on && *is_on;
    if (was_asked_for && hotfix_is_on(FIX_ucx_nonblocking_accumulate))
        HOTFIX_WRITE(*is_on, false);
    return NULL;
}

const struct osc_fix ucx_nonblocking_accumulate_fix = {
    .base = {.id = FIX_ucx_nonblocking_accumulate, .arm = arm},
    .components = ON(UCX),
    .detect = detect,
};
