/* SPDX-License-Identifier: BSD-3-Clause */
/* Reads the log from directories, files and standard input. Any user may have put anything in it.
 */
#ifndef TOOL_INPUT_H
#define TOOL_INPUT_H

#include "tool/report/record.h"

struct log_reader {
    void (*take)(const struct log_record *record, void *context);
    void *context;

    size_t lines[LINE_KIND_COUNT];
    const char *first_torn_line;            /* where it is, or NULL */
    size_t unreadable_files, other_entries; /* in directories */
    size_t misnamed_lines;                  /* those whose uid is not their file's owner's */
};

/* "-" is standard input. Ends the program if `path` itself cannot be read. */
void read_log(struct log_reader *reader, const char *path);

/* Of the lines that are neither records nor blank. */
size_t count_skipped_lines(const struct log_reader *reader);

#endif
