/* SPDX-License-Identifier: BSD-3-Clause */
/* Open MPI release numbers, and lists of them such as "4.1,5.0.0-5.0.7". */
#ifndef HOTFIX_RELEASE_H
#define HOTFIX_RELEASE_H

#include <stdbool.h>

struct hotfix_release {
    int major, minor, patch;
};

/* Reads the start of "5.0.7" or "5.0.7rc1". */
bool hotfix_release_parse(const char *text, struct hotfix_release *release);

/* An item of `list` is a series ("5.0"), a release ("5.0.7"), or a range of either. */
bool hotfix_release_in(struct hotfix_release release, const char *list);

#endif
