/* SPDX-License-Identifier: BSD-3-Clause */
/* How ranks agree on the fixes of a file.
 *
 * Open MPI loads io components when a program first uses a file, long after the record is
 * published, and the plugin may then be missing or of another build. So the hook promises for
 * io's peer fixes only that this process will vote whenever ompio opens a file. If the plugin does
 * not come, the hook votes for no fix. */
#ifndef HOTFIX_FILE_VOTE_H
#define HOTFIX_FILE_VOTE_H

#include "common/plugin.h"

/* Collective, and the first step of MPI_File_open. Returns those of `own` that all members have.
 * Unless all have promised to vote, it sends nothing and returns none. */
hotfix_set hotfix_vote(ompi_communicator_t *comm, hotfix_set own);

/* For the hook, once the io framework has opened. */
void hotfix_keep_promise_to_vote(void);

#endif
