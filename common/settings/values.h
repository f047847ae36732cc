/* SPDX-License-Identifier: BSD-3-Clause */
/* What the value of a parameter means. Open MPI hands it over as it was typed, with any comment,
 * quotes and carriage return, and would take any word for the number 0. */
#ifndef HOTFIX_SETTINGS_VALUES_H
#define HOTFIX_SETTINGS_VALUES_H

#include "common/parameters.h"
#include "common/settings/switches.h"

#include <limits.h>

enum {
    HOTFIX_PROBLEM_SIZE = 4 * HOTFIX_SHOWN_SIZE + HOTFIX_IDS_SIZE
};

/* The parameter's kind says which field is set. */
struct hotfix_setting {
    struct hotfix_switch fixes;
    bool observes;
    char place[PATH_MAX]; /* "syslog", a directory, or "" */
    long long number;
    char problem[HOTFIX_PROBLEM_SIZE]; /* what is wrong and what applies instead, or "" */
};

/* Any text gives a setting that a job can run with. NULL or an empty one gives the default. */
struct hotfix_setting hotfix_read_setting(enum hotfix_parameter parameter, const char *text);

#endif
