/* SPDX-License-Identifier: BSD-3-Clause */
/* Where the files that came with this executable are. Results are absolute paths. */
#ifndef TOOL_OWN_FILES_H
#define TOOL_OWN_FILES_H

#include "common/catalogue.h"

/* The series of Open MPI that the plugins serve, such as "5.0". */
extern const char built_for_series[];

extern const bool built_with_ucx;

char *plugin_directory(void);
char *reproducer_directory(void);

/* The plugins' fingerprint, as their reports print it. */
char *own_build(void);

/* Such as "mca_coll_safebasic.so". */
char *plugin_file(enum hotfix_plugin plugin);

/* `directory` itself, or a link to it in the user's cache if its name has one of the `awkward`
 * characters. */
const char *without_characters(const char *directory, const char *awkward);

#endif
