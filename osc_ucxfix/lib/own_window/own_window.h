/* SPDX-License-Identifier: BSD-3-Clause */
/* Windows of our own, for what stock cannot serve: osc/ucx's dynamic windows, its windows over
 * several jobs, and windows that no component offers.
 *
 * One of the last kind on one process uses no UCP, so a build without UCX's headers has it too. */
#ifndef OSC_UCXFIX_OWN_WINDOW_H
#define OSC_UCXFIX_OWN_WINDOW_H

#include "osc_ucxfix/lib/window.h"

#ifdef HOTFIX_WITHOUT_UCX
#define OWN_HAS_UCP false
#else
#define OWN_HAS_UCP true
#endif

/* Collective, and succeeds on all ranks or on none. `on_ucp` needs OWN_HAS_UCP. The caller points
 * the module's ten operations at the window's `perform`. */
int own_create(struct window *window, const struct creation *new, bool on_ucp);

/* For the end of MPI. */
void own_shut_down(void);

#endif
