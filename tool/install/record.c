/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/install/record.h"

#include "common/lib/checksum.h"
#include "tool/lib/files.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Every later release must still read each earlier format. The second added "build" and
 * "configured". */
enum {
    FORMAT = 2,
    CHECKSUM_DIGITS = 16
};

static const char heading[] = "ompi-hotfix-record ";

static const char *const key_names[RECORD_KEY_COUNT] = {
    [RECORD_STATE] = "state",         [RECORD_VERSION] = "version",
    [RECORD_DIRECTORY] = "directory", [RECORD_PLUGIN] = "plugin",
    [RECORD_REPLACED] = "replaced",   [RECORD_COMMENTED] = "commented",
    [RECORD_PREPENDED] = "prepended", [RECORD_CREATED] = "created",
    [RECORD_BUILD] = "build",         [RECORD_CONFIGURED] = "configured",
};

void record_add(struct record *record, enum record_key key, const char *value)
{
    if (!contains(record->values[key], value))
        append(&record->values[key], value);
}

void record_set(struct record *record, enum record_key key, const char *value)
{
    record->values[key] = (struct list){0};
    append(&record->values[key], value);
}

const char *record_get(const struct record *record, enum record_key key)
{
    return record->values[key].count ? record->values[key].items[0] : NULL;
}

char *plugin_entry(const char *name, const char *path)
{
    struct content content = read_file(path);
    if (!content.bytes)
        return NULL;
    return text_of("%0*" PRIx64 " %s", CHECKSUM_DIGITS,
                   hotfix_checksum(HOTFIX_EMPTY_CHECKSUM, content.bytes, content.size), name);
}

struct list recorded_plugins(const struct record *record)
{
    struct list names = {0};
    for (size_t i = 0; i < record->values[RECORD_PLUGIN].count; i++) {
        const char *name = record->values[RECORD_PLUGIN].items[i] + CHECKSUM_DIGITS + 1;
        if (!contains(names, name))
            append(&names, name);
    }
    return names;
}

static char *escaped(const char *value)
{
    char *text = text_of("%s", "");
    for (const unsigned char *next = (const unsigned char *)value; *next; next++)
        text = *next < ' ' || *next == '%' ? text_of("%s%%%02X", text, *next)
                                           : text_of("%s%c", text, *next);
    return text;
}

static char *unescaped(const char *text)
{
    char *value = text_of("%s", text), *end = value;
    for (; *text; text++) {
        if (*text != '%' || !isxdigit((unsigned char)text[1]) ||
            !isxdigit((unsigned char)text[2])) {
            *end++ = *text;
            continue;
        }
        *end++ = (char)strtol((char[]){text[1], text[2], '\0'}, NULL, 16);
        text += 2;
    }
    *end = '\0';
    return value;
}

static bool is_valid(enum record_key key, const char *value)
{
    if (key == RECORD_STATE)
        return same_text(value, "installing") || same_text(value, "installed");
    if (key == RECORD_PLUGIN)
        return strspn(value, "0123456789abcdef") == CHECKSUM_DIGITS &&
               is_valid(RECORD_REPLACED, value + CHECKSUM_DIGITS + (value[CHECKSUM_DIGITS] == ' '));
    if (key == RECORD_REPLACED)
        return after_prefix(value, "mca_") && !strpbrk(value, "/ \t");
    return key == RECORD_VERSION || key == RECORD_BUILD || value[0] == '/';
}

static bool read_line(const char *line, struct record *record)
{
    for (int key = 0; key < RECORD_KEY_COUNT; key++) {
        const char *rest = after_prefix(line, key_names[key]);
        if (rest && *rest == ' ' && is_valid(key, unescaped(rest + 1))) {
            record_add(record, key, unescaped(rest + 1));
            return true;
        }
    }
    return false;
}

/* Without the empty lines and final blanks that an editor leaves, unless a path ends in those. */
static struct list lines_of(const char *text)
{
    struct list lines = {0}, pieces = split(text, "\r\n");
    for (size_t i = 0; i < pieces.count; i++) {
        char *line = pieces.items[i], *end = strchr(line, '\0'), *path = strstr(line, " /");
        while (end > line && isblank((unsigned char)end[-1]) &&
               !(path && exists(unescaped(path + 1))))
            *--end = '\0';
        if (line[0])
            append(&lines, line);
    }
    return lines;
}

const char *read_record(const char *path, struct record *record)
{
    *record = (struct record){0};
    struct content content = read_file(path);
    if (!content.bytes)
        return errno == ENOENT ? NULL : text_of("cannot read %s: %s", path, strerror(errno));
    struct list lines = lines_of(without_byte_order_mark(content.bytes));
    const char *format = lines.count ? after_prefix(lines.items[0], heading) : NULL;
    if (!format || !format[0] || format[strspn(format, "0123456789")])
        return text_of("%s is damaged: its first line is not \"%sN\"", path, heading);
    if (strtol(format, NULL, 10) < 1 || strtol(format, NULL, 10) > FORMAT)
        return text_of("%s has format %s, and this ompi-hotfix reads 1 to %d. Use the release "
                       "that wrote it, or a later one.",
                       path, format, FORMAT);
    if (!same_text(lines.items[lines.count - 1], "end"))
        return text_of("%s is damaged: its last line is not \"end\"", path);
    for (size_t i = 1; i + 1 < lines.count; i++)
        if (!read_line(lines.items[i], record))
            return text_of("%s is damaged: cannot understand \"%s\"", path, lines.items[i]);
    return record_get(record, RECORD_STATE) ? NULL
                                            : text_of("%s is damaged: it has no state", path);
}

bool write_record(const char *path, const struct record *record)
{
    /* The list of leftovers has neither new key, so an earlier release can go on from it. */
    char *text = text_of("%s%d\n", heading, record_get(record, RECORD_BUILD) ? FORMAT : 1);
    for (int key = 0; key < RECORD_KEY_COUNT; key++)
        for (size_t i = 0; i < record->values[key].count; i++)
            text =
                text_of("%s%s %s\n", text, key_names[key], escaped(record->values[key].items[i]));
    text = text_of("%send\n", text);
    return replace_file(path, (struct content){text, strlen(text)}, NULL);
}
