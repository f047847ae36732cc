/* SPDX-License-Identifier: BSD-3-Clause */
/* The value of --log, and whether jobs can write there. */
#ifndef TOOL_LOG_PLACE_H
#define TOOL_LOG_PLACE_H

#include "tool/options.h"

extern const struct command_option observe_option, log_option;

/* "syslog", an absolute path, "" for no log, or NULL without the option. Ends the program with
 * EXIT_USAGE if jobs would read the value otherwise. */
const char *log_place_of(const struct options *options);

bool is_log_directory(const char *place);

/* Why jobs would read this absolute path otherwise as their hotfix_log, or NULL. */
const char *log_path_problem(const char *path);

/* Why this user's jobs cannot safely log there, or NULL. Root can write anywhere, so for root
 * `is_for_all` asks about the jobs of other users. */
const char *log_directory_problem(const char *directory, bool is_for_all);

/* Everyone can add files to a shared one, and nobody can list it or touch another's file. */
bool make_log_directory(const char *directory, bool is_shared);

#endif
