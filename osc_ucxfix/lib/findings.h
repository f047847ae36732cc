/* SPDX-License-Identifier: BSD-3-Clause */
/* The plugin's only counting. The engine calls it for a rule's `detect`, and a fix for what it
 * learns while stock works. */
#ifndef OSC_UCXFIX_FINDINGS_H
#define OSC_UCXFIX_FINDINGS_H

#include "osc_ucxfix/lib/window.h"

/* The arguments after the finding are the name of the MPI call, and a format with its values. */
#define NOTE_CALL(fix, finding, ...) \
    (hotfix_found(fix, finding) ? hotfix_describe(fix, finding, __VA_ARGS__) : (void)0)

void note_operation(const struct window *window, enum hotfix_id fix, enum hotfix_finding finding,
                    const struct operation *operation);

void note_creation(const struct window *window, enum hotfix_id fix, enum hotfix_finding finding);

/* For a fix that would now change what stock does. Returns whether it is to, and then counts it.
 * A fix of scope HOTFIX_LOCAL that does not know the window may pass NULL. */
bool note_repair(const struct window *window, enum hotfix_id fix);

#endif
