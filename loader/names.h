/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef LOADER_NAMES_H
#define LOADER_NAMES_H

/* A plugin in a user's directory, from its series and a name like "coll_safebasic.so". Open MPI has
 * no framework of that name, so only a loader opens it. */
#define SET_FILE_PREFIX "mca_hotfix-"
#define SET_FILE_FORMAT SET_FILE_PREFIX "%s_%s"

#endif
