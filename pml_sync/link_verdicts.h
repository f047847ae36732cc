/* One judgement for each pair of hosts, and one message for each bad interface. A job's processes
 * on a host share both through files in its session directory. */
#ifndef PML_SYNC_LINK_VERDICTS_H
#define PML_SYNC_LINK_VERDICTS_H

#include "pml_sync/link_judge.h"

/* Fills in the verdicts: from memory, from another process on this host, or by judging. */
void obtain_verdicts(struct peer_links *peer);

/* True for the first process on this host that asks about `topic`, and only once. */
bool is_first_to_mention(const char *topic);

void forget_verdicts(void);

#endif
