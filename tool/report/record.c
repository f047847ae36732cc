/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/report/record.h"

#include "common/log/format.h"
#include "tool/lib/support.h"

#include <jansson.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static const char *const keys[FIELD_COUNT] = {
    [FIELD_RUN] = "run",       [FIELD_JOB] = "job",
    [FIELD_USER] = "user",     [FIELD_EXECUTABLE] = "executable",
    [FIELD_MODE] = "mode",     [FIELD_FIX] = "fix",
    [FIELD_LEVEL] = "level",   [FIELD_CONSEQUENCE] = "consequence",
    [FIELD_NODE] = "node",     [FIELD_OMPI] = "ompi",
    [FIELD_CALL] = "call",     [FIELD_SHAPE] = "shape",
    [FIELD_OBJECT] = "object", [FIELD_OFFSET] = "offset",
};

static const char *text_in(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

/* -1 if there is none. */
static long long number_in(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_integer(value) ? json_integer_value(value) : -1;
}

static bool is_either(const char *text, const char *one, const char *other)
{
    return same_text(text, one) || same_text(text, other);
}

/* Returns whether it has all that a record must have. */
static bool fill(struct log_record *record, const json_t *object)
{
    struct tm time = {0};
    const char *when = text_in(object, "time");
    const char *end = when ? strptime(when, "%Y-%m-%dT%H:%M:%SZ", &time) : NULL;
    long long uid = number_in(object, "uid");
    *record = (struct log_record){.time = timegm(&time),
                                  .uid = (uid_t)uid,
                                  .object_size = number_in(object, "size"),
                                  .object_time = number_in(object, "mtime")};
    const char **fields = record->fields;
    for (enum field field = 0; field < FIELD_COUNT; field++)
        fields[field] = text_in(object, keys[field]);
    return end && !*end && uid >= 0 && uid < UINT32_MAX && fields[FIELD_RUN] &&
           is_either(fields[FIELD_MODE], "repair", "observe") &&
           (fields[FIELD_FIX] ? is_either(fields[FIELD_LEVEL], "hit", "exposed")
                              : !fields[FIELD_LEVEL]);
}

/* Skips a byte order mark, or what a syslog daemon puts before our own messages. */
static const char *start_of_object(const char *line)
{
    const char *brace = strchrnul(line, '{'), *after_mark = after_prefix(line, "\xef\xbb\xbf");
    if (memmem(line, (size_t)(brace - line), HOTFIX_SYSLOG_TAG, strlen(HOTFIX_SYSLOG_TAG)))
        return brace;
    return after_mark ? after_mark : line;
}

/* Replaces the object in `kept`, into which the record points. */
static enum line_kind parse_object(const char *text, json_t **kept, struct log_record *record)
{
    json_decref(*kept);
    *kept = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
    long long format = number_in(*kept, HOTFIX_LOG_KEY);
    if (format > HOTFIX_LOG_FORMAT)
        return LINE_LATER_FORMAT;
    if (format == HOTFIX_LOG_FORMAT)
        return fill(record, *kept) ? LINE_RECORD : LINE_TORN;
    return after_prefix(text, "{\"" HOTFIX_LOG_KEY "\"") ? LINE_TORN : LINE_FOREIGN;
}

enum line_kind parse_log_line(const char *line, struct log_record *record)
{
    static json_t *outer, *inner;
    if (!line[strspn(line, " \t\r")])
        return LINE_BLANK;
    enum line_kind kind = parse_object(start_of_object(line), &outer, record);

    /* journalctl --output=json wraps our line, and says who really sent it. */
    const char *message = text_in(outer, "MESSAGE"), *sender = text_in(outer, "_UID");
    if (kind != LINE_FOREIGN || !message)
        return kind;
    kind = parse_object(message, &inner, record);
    if (kind == LINE_RECORD && sender && strtoul(sender, NULL, 10) != record->uid) {
        record->uid = (uid_t)strtoul(sender, NULL, 10);
        record->fields[FIELD_USER] = NULL;
    }
    return kind;
}
