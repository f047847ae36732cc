/* SPDX-License-Identifier: BSD-3-Clause */
/* A component directory that holds, or will hold, the plugins.
 *
 * Open MPI discards the whole directory if one name in it leads nowhere, even for a moment. So the
 * plugins are plain files that arrive by rename, and everything that comes and goes is inside the
 * subdirectory ompi-hotfix/, the store. */
#ifndef TOOL_TARGET_H
#define TOOL_TARGET_H

#include "tool/install/record.h"
#include "tool/site/ompi.h"

struct target {
    const char *directory, *store, *record_file, *leftovers_file;
    const char *parameter_file; /* the site's or the user's */
    bool is_users;
    bool is_shared; /* with other nodes; see sharing.h */
};

/* The files in the store that go with a plugin. */
enum stored {
    STORED_NEXT,     /* about to be installed */
    STORED_PREVIOUS, /* before the last upgrade */
    STORED_ORIGINAL  /* found there, and not from `install` */
};

struct target target_of(const struct ompi *ompi, bool is_users);

char *installed_file(const struct target *target, const char *name);
char *stored_file(const struct target *target, enum stored kind, const char *name);

/* Whether the installed file is one that the record names. */
bool is_as_recorded(const struct target *target, const struct record *record, const char *name);

/* Why the caller cannot create files in `directory`, or in what exists of it; or NULL. */
const char *why_unwritable(const char *directory);

/* Waits for any other ompi-hotfix that is changing the directory, if that exists. */
void lock_target(const struct target *target);

/* Waits for a moment when no process of this machine is reading the directory. */
void await_quiet(const struct target *target);

#endif
