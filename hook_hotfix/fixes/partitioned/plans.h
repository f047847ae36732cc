/* SPDX-License-Identifier: BSD-3-Clause */
/* The receiver's part of a plan: which partitions share a message, and the messages' tags. */
#ifndef HOOK_HOTFIX_PARTITIONED_PLANS_H
#define HOOK_HOTFIX_PARTITIONED_PLANS_H

#include "hook_hotfix/fixes/partitioned/records.h"

/* Completes the plan of the receive's offer, which keeps its tags until release_tags. */
void make_plan(struct transfer *receive);
void release_tags(struct link *link, struct offer *offer);

/* Whether the messages of this plan can go straight into the receive's buffer. */
bool plan_fits(const struct plan *plan, const struct transfer *receive);

#endif
