/* SPDX-License-Identifier: BSD-3-Clause */
/* The lists of fixes in hotfix_enable, hotfix_disable and hotfix_observe. */
#ifndef HOTFIX_SETTINGS_SWITCHES_H
#define HOTFIX_SETTINGS_SWITCHES_H

#include "common/catalogue.h"
#include "common/settings/words.h"

struct hotfix_switch {
    bool all;
    hotfix_set named;
    struct hotfix_shown unknown; /* the words that name no fix, or "" */
};

struct hotfix_switch hotfix_switch_parse(const char *text);

/* A named fix beats "all"; between equals, disabling wins. */
hotfix_set hotfix_switched_on(const struct hotfix_switch *enable,
                              const struct hotfix_switch *disable);

/* The fixes that only observe by default, and that `enable` leaves so. */
hotfix_set hotfix_not_enabled_to_repair(const struct hotfix_switch *enable);

#endif
