/* SPDX-License-Identifier: BSD-3-Clause */
/* One entry of the catalogue in full, for people and for programs. */
#ifndef TOOL_DESCRIBE_H
#define TOOL_DESCRIBE_H

#include "tool/catalogue/defects.h"

/* "local" or "peers". */
const char *scope_of(const struct defect *fix);

/* "on" or "observes". */
const char *default_of(const struct defect *fix);

/* Such as "component". */
const char *way_of(const struct defect *fix);

void describe_in_text(const struct defect *defect);

/* An item of an open array. */
void describe_in_json(const struct defect *defect);

#endif
