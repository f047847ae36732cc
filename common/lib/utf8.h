/* SPDX-License-Identifier: BSD-3-Clause */
/* Text from users may hold any bytes. */
#ifndef HOTFIX_UTF8_H
#define HOTFIX_UTF8_H

#include <stdbool.h>

enum {
    REPLACEMENT_CHARACTER = 0xfffd
};

struct character {
    unsigned code;
    int length; /* in bytes */
    bool is_valid;
};

/* The character that `text` starts with. A byte that starts none stands for U+FFFD. */
static inline struct character first_character(const char *text)
{
    static const unsigned smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const struct character invalid = {REPLACEMENT_CHARACTER, 1, false};
    const unsigned char *bytes = (const unsigned char *)text;
    if (*bytes < 0x80)
        return (struct character){*bytes, 1, true};
    int length = 0;
    while (length < 5 && (*bytes & (0x80 >> length)))
        length++;
    if (length < 2 || length > 4)
        return invalid;
    unsigned code = *bytes & (0x7fU >> length);
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return invalid;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    if (code < smallest[length] || code > 0x10ffff || is_surrogate)
        return invalid;
    return (struct character){code, length, true};
}

#endif
