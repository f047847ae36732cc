/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/lib/json.h"

#include "common/lib/utf8.h"

#include <stdio.h>

static int depth;
static bool is_first;

static void write_string(const char *text)
{
    putchar('"');
    while (*text) {
        struct character next = first_character(text);
        if (next.code == '"' || next.code == '\\')
            printf("\\%c", next.code);
        else if (next.code < ' ' || !next.is_valid)
            printf("\\u%04x", next.code);
        else
            fwrite(text, 1, (size_t)next.length, stdout);
        text += next.length;
    }
    putchar('"');
}

static void begin_value(const char *key)
{
    if (depth)
        printf("%s\n%*s", is_first ? "" : ",", 2 * depth, "");
    is_first = false;
    if (key) {
        write_string(key);
        fputs(": ", stdout);
    }
}

void json_open(const char *key, char bracket)
{
    begin_value(key);
    putchar(bracket);
    depth++;
    is_first = true;
}

void json_close(char bracket)
{
    depth--;
    if (!is_first)
        printf("\n%*s", 2 * depth, "");
    printf("%c%s", bracket, depth ? "" : "\n");
    is_first = false;
}

void json_text(const char *key, const char *text)
{
    begin_value(key);
    if (text)
        write_string(text);
    else
        fputs("null", stdout);
}

void json_texts(const char *key, struct list texts)
{
    json_open(key, '[');
    for (size_t i = 0; i < texts.count; i++)
        json_text(NULL, texts.items[i]);
    json_close(']');
}

void json_number(const char *key, unsigned long long number)
{
    begin_value(key);
    printf("%llu", number);
}

void json_truth(const char *key, bool truth)
{
    begin_value(key);
    fputs(truth ? "true" : "false", stdout);
}
