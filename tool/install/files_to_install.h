/* SPDX-License-Identifier: BSD-3-Clause */
/* The files that belong in a target. An install's own directory gets the plugins themselves. A
 * user's is read by every series, so it gets loaders, and beside them a set for each series. */
#ifndef TOOL_FILES_TO_INSTALL_H
#define TOOL_FILES_TO_INSTALL_H

#include "tool/install/target.h"

struct wanted_files {
    struct list names, sources; /* in step */
};

struct wanted_files files_to_install(const struct target *target, const struct record *record);

const char *source_of(const struct wanted_files *files, const char *name);

/* The series whose set has a file of this name, or NULL if it is no part of a set. */
const char *series_of_file(const char *name);

#endif
