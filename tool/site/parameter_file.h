/* The two edits that `install` may make to a parameter file. Each marks its lines, so it can be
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

#endif
