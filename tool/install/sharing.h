/* SPDX-License-Identifier: BSD-3-Clause */
/* What it takes to change a component directory that other nodes use.
 *
 * A file server frees a file when its last name goes, though a job elsewhere has it mapped; that
 * job dies of SIGBUS. So each plugin also has a name in the store, which keeps it alive.
 *
 * A process that is listing the directory loses every component in it if one name vanishes, and
 * only this machine's processes can be waited for. So a plugin is not removed but masked: a link to
 * /dev/null takes its name in one step, and Open MPI passes over that. */
#ifndef TOOL_SHARING_H
#define TOOL_SHARING_H

#include "tool/install/target.h"

/* Whether the directory is on no local disk, this machine is an NFS server, or an earlier run
 * took it to be shared. */
bool may_be_shared(const struct target *target);

/* Gives a file a name in the store. Fails, with errno set, where hard links are refused. */
bool keep_alive(const struct target *target, const char *file, const char *name);

/* Keeps alive each version of a plugin that is installed or stored. Only in a shared directory is
 * a failure an error. */
bool keep_versions_alive(const struct target *target, const char *name);

/* Those beside this tool, which jobs under `run` have and a package's upgrade or removal takes. */
void keep_own_plugins_alive(const struct target *target);

/* A process that is reading one when it is replaced would get an error. */
void keep_parameter_files_alive(const struct target *target, const struct record *record);

/* The paths of all that are kept. */
struct list kept_files(const struct target *target);

bool mask_plugin(const struct target *target, const char *name);
bool is_masked(const char *file);

/* Whether there is a file, and no mere mask. */
bool is_present(const char *file);

/* The plugins that may be masked and the directories that were created, by this record or by
 * installs before it. Returns what is wrong with the list of them, or NULL. */
const char *read_leftovers(const struct target *target, const struct record *record,
                           struct record *leftovers);

/* Adds this record's to that list. */
bool note_leftovers(const struct target *target, const struct record *record);

#endif
