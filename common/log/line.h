/* SPDX-License-Identifier: BSD-3-Clause */
/* Builds a line of the log: a flat JSON object in printable ASCII, which any syslog passes on as it
 * is, and which is safe to show in a terminal. It allocates nothing and takes no lock. */
#ifndef HOTFIX_LOG_LINE_H
#define HOTFIX_LOG_LINE_H

#include "common/log/format.h"

#include <stddef.h>

struct hotfix_line {
    size_t length;
    char text[HOTFIX_LOG_LINE_SIZE];
};

/* For our own words and numbers, which need no escaping. */
__attribute__((format(printf, 2, 3))) void hotfix_line_add(struct hotfix_line *line,
                                                           const char *format, ...);

/* Adds a field, unless `text` is NULL or empty. After about `room` bytes it ends in "...". */
void hotfix_line_add_text(struct hotfix_line *line, const char *key, const char *text, size_t room);

#endif
