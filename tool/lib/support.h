/* SPDX-License-Identifier: BSD-3-Clause */
/* Messages, text and lists. The tool is short-lived, so what these allocate lasts until it ends. */
#ifndef TOOL_SUPPORT_H
#define TOOL_SUPPORT_H

#include <stdbool.h>
#include <stddef.h>

enum {
    EXIT_USAGE = 2
};

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Prints "ompi-hotfix: " and the message on standard error. Returns false, for callers that fail.
 */
__attribute__((format(printf, 1, 2))) bool complain(const char *format, ...);

/* Complains, then exits with `status`. */
__attribute__((format(printf, 2, 3))) _Noreturn void fail(int status, const char *format, ...);

/* These end the program if there is no memory. */
__attribute__((returns_nonnull)) void *resized(void *memory, size_t count, size_t size);
__attribute__((format(printf, 1, 2), returns_nonnull)) char *text_of(const char *format, ...);

bool same_text(const char *a, const char *b);

/* What follows `prefix` in `text`, or NULL if it starts otherwise. */
const char *after_prefix(const char *text, const char *prefix);

const char *without_byte_order_mark(const char *text);

/* `items` ends with NULL, as execvp wants, once the list has one. */
struct list {
    char **items;
    size_t count;
};

void append(struct list *list, const char *item);
void append_all(struct list *list, struct list more);
bool contains(struct list list, const char *item);

/* Leaves out empty pieces. */
struct list split(const char *text, const char *separators);
char *joined(struct list list, const char *separator);

/* The rest of each line of `text` that starts with `prefix`, without repeats. */
struct list lines_after(const char *text, const char *prefix);

/* The first of those, or NULL. */
const char *line_after(const char *text, const char *prefix);

#endif
