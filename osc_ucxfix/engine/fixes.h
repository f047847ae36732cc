/* SPDX-License-Identifier: BSD-3-Clause */
/* The table of this plugin's fixes. */
#ifndef OSC_UCXFIX_FIXES_H
#define OSC_UCXFIX_FIXES_H

#include "osc_ucxfix/lib/descriptor.h"

/* By enum osc_index. */
extern const struct osc_fix *const osc_fixes[OSC_FIX_COUNT];

void fixes_arm(void);
void fixes_disarm(void);

/* Marks those that mend no component that is loaded. */
void fixes_mark_idle(void);

#endif
