/* SPDX-License-Identifier: BSD-3-Clause */
/* A peer without the plugins would never answer a message, so each process publishes a record with
 * the runtime's start-up data instead. Before it does, it reads those of its branches in a tree,
 * and vouches for the ranks that are like it. Rank 0's record then covers a uniform job.
 *
 * A process that misses a record only vouches for less, which its readers make up for. */
#ifndef HOTFIX_ROLL_CALL_H
#define HOTFIX_ROLL_CALL_H

#include "common/host/headers.h"
#include "common/peer_record.h"

/* Call in the open function of a coll, osc or pml component. */
void hotfix_roll_call_arrange(void);

/* After the runtime's exchange. */
struct hotfix_peer_record hotfix_record_of(opal_process_name_t process);

/* For how many ranks, from its own on, a peer's record answers this process's question with yes. */
uint32_t hotfix_ranks_confirmed(const struct hotfix_peer_record *record,
                                enum hotfix_question question);

/* The fixes of scope HOTFIX_PEERS that are on in this process. */
hotfix_set hotfix_shared_fixes(void);

opal_process_name_t hotfix_job_rank(uint32_t rank);

/* Whether this process will add its counters to the job's summary. */
bool hotfix_report_is_summed(void);

#endif
