/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/lib/support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void say(const char *format, va_list arguments)
{
    fflush(stdout);
    fputs("ompi-hotfix: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

bool complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    return false;
}

void fail(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    exit(status);
}

void *resized(void *memory, size_t count, size_t size)
{
    size_t bytes;
    bool overflows = __builtin_mul_overflow(count ? count : 1, size, &bytes);
    memory = overflows ? NULL : realloc(memory, bytes);
    if (!memory)
        fail(EXIT_FAILURE, "out of memory");
    return memory;
}

char *text_of(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        fail(EXIT_FAILURE, "out of memory");
    return text;
}

bool same_text(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

const char *after_prefix(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

const char *without_byte_order_mark(const char *text)
{
    const char *rest = after_prefix(text, "\ufeff");
    return rest ? rest : text;
}

void append(struct list *list, const char *item)
{
    list->items = resized(list->items, list->count + 2, sizeof *list->items);
    list->items[list->count++] = (char *)item;
    list->items[list->count] = NULL;
}

void append_all(struct list *list, struct list more)
{
    for (size_t i = 0; i < more.count; i++)
        append(list, more.items[i]);
}

bool contains(struct list list, const char *item)
{
    for (size_t i = 0; i < list.count; i++)
        if (same_text(list.items[i], item))
            return true;
    return false;
}

struct list split(const char *text, const char *separators)
{
    struct list pieces = {0};
    while (*(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        append(&pieces, text_of("%.*s", (int)length, text));
        text += length;
    }
    return pieces;
}

char *joined(struct list list, const char *separator)
{
    size_t size = 1;
    for (size_t i = 0; i < list.count; i++)
        size += strlen(separator) + strlen(list.items[i]);
    char *text = resized(NULL, size, 1), *end = text;
    *end = '\0';
    for (size_t i = 0; i < list.count; i++)
        end = stpcpy(stpcpy(end, i ? separator : ""), list.items[i]);
    return text;
}

struct list lines_after(const char *text, const char *prefix)
{
    struct list found = {0};
    for (; *text; text += *text == '\n') {
        const char *rest = after_prefix(text, prefix);
        char *line = rest ? text_of("%.*s", (int)strcspn(rest, "\n"), rest) : NULL;
        if (line && !contains(found, line))
            append(&found, line);
        text += strcspn(text, "\n");
    }
    return found;
}

const char *line_after(const char *text, const char *prefix)
{
    struct list found = lines_after(text, prefix);
    const char *first = found.count ? found.items[0] : NULL;
    free((void *)found.items);
    return first;
}
