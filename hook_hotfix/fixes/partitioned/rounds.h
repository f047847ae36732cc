/* SPDX-License-Identifier: BSD-3-Clause */
/* The data of a transfer, from a start to its completion. */
#ifndef HOOK_HOTFIX_PARTITIONED_ROUNDS_H
#define HOOK_HOTFIX_PARTITIONED_ROUNDS_H

#include "hook_hotfix/fixes/partitioned/records.h"

void begin_round(struct transfer *transfer);

/* Gives a transfer its plan for good, and posts what has waited for that. */
void settle(struct transfer *transfer, struct plan plan);

void free_persistent_messages(struct transfer *transfer);

/* Once the send is settled, several threads may call this without the lock. */
int mark_ready(struct transfer *send, size_t partition);

bool has_arrived(const struct transfer *receive, size_t partition);

/* Frees the messages that have ended. Once it returns true, transfer->error is the round's. */
bool round_is_over(struct transfer *transfer);

#endif
