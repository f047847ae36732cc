/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/lib/printable.h"

#include "common/lib/utf8.h"
#include "tool/lib/support.h"

#include <stdio.h>
#include <string.h>

/* The last two ranges hold Unicode's line breaks, and its controls for the direction of text. */
static bool is_control(unsigned code)
{
    return code < ' ' || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

char *printable(const char *text)
{
    text = text ? text : "";
    char *copy = resized(NULL, strlen(text) + 1, strlen("\\xNN")), *end = copy;
    while (*text) {
        struct character next = first_character(text);
        if (next.is_valid && !is_control(next.code))
            end = mempcpy(end, text, (size_t)next.length);
        else if (next.length == 1)
            end += sprintf(end, "\\x%02x", (unsigned char)*text);
        else
            end += sprintf(end, "\\u%04x", next.code);
        text += next.length;
    }
    *end = '\0';
    return copy;
}
