#include "tool/lib/json.h"

#include <stdio.h>

static int depth;
static bool is_first;

/* The length of the well-formed character that starts here, or 0. */
static int utf8_length(const unsigned char *bytes)
{
    static const unsigned smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (*bytes < 0x80)
        return 1;
    int length = 0;
    while (length < 5 && (*bytes & (0x80 >> length)))
        length++;
    if (length < 2 || length > 4)
        return 0;
    unsigned code = *bytes & (0x7fU >> length);
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < smallest[length] || code > 0x10ffff || is_surrogate ? 0 : length;
}

static void write_string(const char *text)
{
    putchar('"');
    for (const unsigned char *next = (const unsigned char *)text; *next;) {
        int length = utf8_length(next);
        if (length == 0)
            fputs("\\ufffd", stdout);
        else if (*next == '"' || *next == '\\')
            printf("\\%c", *next);
        else if (*next < ' ')
            printf("\\u%04x", *next);
        else
            fwrite(next, 1, (size_t)length, stdout);
        next += length ? length : 1;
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
