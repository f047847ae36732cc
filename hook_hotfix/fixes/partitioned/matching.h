/* SPDX-License-Identifier: BSD-3-Clause */
/* Which send goes with which receive. */
#ifndef HOOK_HOTFIX_PARTITIONED_MATCHING_H
#define HOOK_HOTFIX_PARTITIONED_MATCHING_H

#include "hook_hotfix/fixes/partitioned/records.h"

/* Enters a new transfer. False if memory is short. */
bool enter_transfer(struct transfer *transfer);

void note_first_start(struct transfer *transfer);

/* For a transfer that is freed and not running. It is destroyed once the peer is done with it. */
void retire_transfer(struct transfer *transfer);

void destroy_transfer(struct transfer *transfer);

/* Acts on the notices that have come, and returns how many there were. */
int read_notices(void);

bool matching_needs_progress(void);

/* Gives up whatever still waits for a peer. */
void end_matching(void);

#endif
