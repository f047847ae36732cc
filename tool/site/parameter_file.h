/* SPDX-License-Identifier: BSD-3-Clause */
/* The edits that `install` may make to a parameter file. Each marks its lines, so it can be
 * taken back whatever else has changed, and making it twice is the same as once. */
#ifndef TOOL_PARAMETER_FILE_H
#define TOOL_PARAMETER_FILE_H

#include <stdbool.h>

/* Whether a line of the file sets mca_base_component_path. */
bool sets_search_path(const char *path);

bool comment_out_search_path(const char *path);
bool uncomment_search_path(const char *path);

/* Puts the default search path, under its long name, at the top. Creates the file if need be. */
bool prepend_search_path(const char *path);
bool remove_prepended_search_path(const char *path, bool remove_if_empty);

/* What --observe and --log ask for. */
struct installed_settings {
    bool observes;
    const char *log; /* "" for none */
};

/* Those on the lines that `install` has marked as its own. */
struct installed_settings installed_settings_in(const char *path);

/* Replaces those lines with new ones at the top. The defaults take no line. */
bool set_installed_settings(const char *path, struct installed_settings settings,
                            bool remove_if_empty);

#endif
