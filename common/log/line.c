/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/log/line.h"

#include "common/lib/utf8.h"

#include <stdarg.h>
#include <stdio.h>

void hotfix_line_add(struct hotfix_line *line, const char *format, ...)
{
    size_t room = sizeof line->text - line->length;
    va_list arguments;
    va_start(arguments, format);
    size_t wanted = (size_t)vsnprintf(line->text + line->length, room, format, arguments);
    va_end(arguments);
    line->length += wanted < room ? wanted : room - 1;
}

static void add_character(struct hotfix_line *line, unsigned code)
{
    if (code == '"' || code == '\\')
        hotfix_line_add(line, "\\%c", code);
    else if (code >= ' ' && code <= '~')
        hotfix_line_add(line, "%c", code);
    else if (code <= 0xffff)
        hotfix_line_add(line, "\\u%04x", code);
    else
        hotfix_line_add(line, "\\u%04x\\u%04x", 0xd800 + ((code - 0x10000) >> 10),
                        0xdc00 + (code & 0x3ff));
}

void hotfix_line_add_text(struct hotfix_line *line, const char *key, const char *text, size_t room)
{
    if (!text || !text[0])
        return;
    hotfix_line_add(line, ",\"%s\":\"", key);
    for (size_t end = line->length + room; *text && line->length < end;) {
        struct character next = first_character(text);
        add_character(line, next.code);
        text += next.length;
    }
    hotfix_line_add(line, "%s\"", *text ? "..." : "");
}
