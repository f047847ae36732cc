/* SPDX-License-Identifier: BSD-3-Clause */
/* The MPI calls that the fixes have redirected in their callers. */
#ifndef HOOK_HOTFIX_BINDINGS_H
#define HOOK_HOTFIX_BINDINGS_H

#include "hook_hotfix/lib/descriptor.h"

/* Notes a BINDING_HOOK, and sets its `next`. False if libmpi lacks the call, or memory is short. */
bool add_binding(const struct library_hook *hook);

/* Redirects those calls in every loaded object. False if the system refuses. A fix may call it
 * again, to reach objects that were opened since; if there is none, that costs little. */
bool redirect_bindings(void);

/* Does both for more calls, which no fix has hooked yet. Any thread may call it while MPI runs. */
bool redirect_more_bindings(const struct library_hook *hooks);

/* Undoes all that. */
void restore_bindings(void);

#endif
