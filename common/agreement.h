/* Whether peers have the same fixes. A peer without the plugins would never answer a message,
 * so each process publishes a record with the runtime's start-up data and reads its peers'. */
#ifndef HOTFIX_AGREEMENT_H
#define HOTFIX_AGREEMENT_H

#include "common/host/host.h"
#include "common/state.h"

/* Call whenever the set of fixes that are on has grown, before the runtime exchanges data. */
void hotfix_agreement_publish(void);

/* Whether all members of `comm` have this process's fixes of scope HOTFIX_PEERS. */
bool hotfix_agreed_on(ompi_communicator_t *comm);

/* Whether every rank of this job will take part in the job's summary, and if not, whether this
 * is the lowest rank that would. */
bool hotfix_all_ranks_report(bool *lowest);

void hotfix_agreement_forget(struct hotfix_state *state);

#endif
