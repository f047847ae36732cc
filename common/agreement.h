/* SPDX-License-Identifier: BSD-3-Clause */
/* What all ranks conclude from the roll call. The records are final by then, and each rank reads
 * them in the same order, so all reach the same verdict without a message. */
#ifndef HOTFIX_AGREEMENT_H
#define HOTFIX_AGREEMENT_H

#include "common/host/host.h"
#include "common/state.h"

/* Whether all members of `comm` have this process's fixes of scope HOTFIX_PEERS. Within one job,
 * all its ranks must. */
bool hotfix_agreed_on(ompi_communicator_t *comm);

/* Whether all ranks of this job have them. */
bool hotfix_agreed_in_job(void);

/* Whether every rank of this job takes part in the job's summary, and whether this one prints. */
bool hotfix_all_ranks_report(bool *speaks);

#endif
