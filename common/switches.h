/* The meaning of the parameters hotfix_enable and hotfix_disable. */
#ifndef HOTFIX_SWITCHES_H
#define HOTFIX_SWITCHES_H

#include "common/catalogue.h"

struct hotfix_switch {
    bool all;
    hotfix_set named;
    char unknown[128]; /* the words that name no fix, or "" */
};

/* `text` is NULL, or fix ids and "all" separated by commas or blanks. */
struct hotfix_switch hotfix_switch_parse(const char *text);

/* A named fix beats "all"; between equals, disabling wins. */
hotfix_set hotfix_switched_on(const struct hotfix_switch *enable,
                              const struct hotfix_switch *disable);

#endif
