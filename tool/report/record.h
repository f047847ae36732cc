/* SPDX-License-Identifier: BSD-3-Clause */
/* One line of the log, as docs/log.md describes it. */
#ifndef TOOL_RECORD_OF_LOG_H
#define TOOL_RECORD_OF_LOG_H

#include <stdbool.h>
#include <sys/types.h>
#include <time.h>

enum field {
    FIELD_RUN,
    FIELD_JOB,
    FIELD_USER,
    FIELD_EXECUTABLE,
    FIELD_MODE,
    FIELD_FIX,
    FIELD_LEVEL,
    FIELD_CONSEQUENCE,
    FIELD_NODE,
    FIELD_OMPI,
    FIELD_CALL,
    FIELD_SHAPE,
    FIELD_OBJECT,
    FIELD_OFFSET,
    FIELD_COUNT
};

struct log_record {
    const char *fields[FIELD_COUNT]; /* or NULL. Only an event has a fix. */
    time_t time;
    uid_t uid;
    long long object_size, object_time; /* -1 if the job could not tell */
    bool is_from_owner; /* the uid is that of the file's owner, and so is no mere claim */
};

enum line_kind {
    LINE_RECORD,
    LINE_BLANK,
    LINE_TORN,
    LINE_FOREIGN,
    LINE_OVERLONG,
    LINE_LATER_FORMAT,
    LINE_KIND_COUNT
};

/* `line` has no newline. The fields last until the next call. */
enum line_kind parse_log_line(const char *line, struct log_record *record);

#endif
