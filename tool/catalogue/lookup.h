/* SPDX-License-Identifier: BSD-3-Clause */
/* Finds entries of the catalogue by what a user knows: an id, a call, or the text of an error. */
#ifndef TOOL_LOOKUP_H
#define TOOL_LOOKUP_H

#include "tool/catalogue/defects.h"

struct match {
    const struct defect *defect;
    int score;
};

struct matches {
    struct match *items; /* the best first */
    size_t count;
};

struct matches look_up(const char *text);

#endif
