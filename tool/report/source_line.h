/* SPDX-License-Identifier: BSD-3-Clause */
/* Turns the object and offset of an event into a function and a line, with binutils' addr2line. */
#ifndef TOOL_SOURCE_LINE_H
#define TOOL_SOURCE_LINE_H

#include "tool/report/record.h"

struct source_line {
    const char *function, *place; /* `place` is FILE:LINE. Either may be NULL. */
    const char *why_not;          /* if both are, and the event has an object */
};

struct source_line source_line_of(const struct log_record *event);

#endif
