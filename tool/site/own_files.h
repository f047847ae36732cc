/* SPDX-License-Identifier: BSD-3-Clause */
/* Where the files that came with this executable are. Results are absolute paths. */
#ifndef TOOL_OWN_FILES_H
#define TOOL_OWN_FILES_H

#include "common/catalogue.h"
#include "tool/lib/support.h"

extern const bool built_with_ucx;

/* The series of Open MPI that the plugins serve, such as "5.0". A build from source has one set of
 * files. The binary release has one for each series, in a subdirectory of that name. */
struct list served_series(void);

/* Picks one of those for the next three functions. */
void choose_series(const char *series);
const char *chosen_series(void);

/* Until a series is chosen, a release's plugins are its loaders. */
char *plugin_directory(void);
char *reproducer_directory(void);

char *plugin_directory_of(const char *series);

/* Of the files that load the plugins of the running series; see loader/loader.c. */
char *loader_directory(void);

/* The name that the plugin `file` has beside a loader, in a user's directory. */
char *file_in_set(const char *series, const char *file);

/* The plugins' fingerprint, as their reports print it. */
char *own_build(void);

/* Such as "mca_coll_safebasic.so". */
char *plugin_file(enum hotfix_plugin plugin);

/* `directory` itself, or a link to it in the user's cache if its name has one of the `awkward`
 * characters. */
const char *without_characters(const char *directory, const char *awkward);

#endif
