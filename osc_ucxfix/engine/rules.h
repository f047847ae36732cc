/* SPDX-License-Identifier: BSD-3-Clause */
/* Takes an operation through the fixes' rules, and then to stock. */
#ifndef OSC_UCXFIX_RULES_H
#define OSC_UCXFIX_RULES_H

#include "osc_ucxfix/lib/window.h"

void rules_prepare(void);

/* Gives a stock window those rules of `fixes` that apply to it, and their triggers. */
void rules_add(struct window *window, hotfix_set fixes);

#endif
