/* SPDX-License-Identifier: BSD-3-Clause */
#include "osc_ucxfix/engine/fixes.h"

#include <stdio.h>

#define HOTFIX(id, ...) extern const struct osc_fix id##_fix;
#include "common/catalogue/osc.def"
#undef HOTFIX

const struct osc_fix *const osc_fixes[OSC_FIX_COUNT] = {
#define HOTFIX(id, ...) &id##_fix,
#include "common/catalogue/osc.def"
#undef HOTFIX
};

void fixes_arm(void)
{
    for (int i = 0; i < OSC_FIX_COUNT; i++)
        hotfix_arm(&osc_fixes[i]->base);
}

void fixes_disarm(void)
{
    for (int i = OSC_FIX_COUNT; i-- > 0;)
        hotfix_disarm(&osc_fixes[i]->base);
}

void fixes_mark_idle(void)
{
    unsigned possible = ON(NONE);
    for (int component = 0; component < STOCK_OTHER; component++)
        possible |= stock_loaded(component) ? 1U << component : 0;
    for (int i = 0; i < OSC_FIX_COUNT; i++) {
        unsigned components = osc_fixes[i]->components;
        char why[64] = "none of the osc components that it mends is in use";
        if (components & possible)
            continue;
        if (__builtin_popcount(components) == 1)
            snprintf(why, sizeof why, "osc/%s is not in use",
                     stock_name(__builtin_ctz(components)));
        hotfix_not_in_use(osc_fixes[i]->base.id, why);
    }
}
