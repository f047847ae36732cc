/* SPDX-License-Identifier: BSD-3-Clause */
/* The job's runtime (PMIx), which 4.1 and 5.0 reach differently. Usable once a coll, osc or pml
 * component is open. Results are allocated and end in a NUL; NULL means that there is none. */
#ifndef HOTFIX_HOST_RUNTIME_H
#define HOTFIX_HOST_RUNTIME_H

#include "common/host/headers.h"

opal_process_name_t hotfix_runtime_self(void);
uint32_t hotfix_runtime_job_size(void);

/* Whether that rank of this job is known to run on this node. */
bool hotfix_runtime_is_on_this_node(uint32_t rank);

char *hotfix_runtime_hostname(opal_process_name_t process);

/* Peers see it if it is published before the pml has been selected and closed. */
void hotfix_runtime_publish(const char *key, const void *data, size_t size);

/* For a key that `process` may never publish. */
char *hotfix_runtime_fetch_if_published(opal_process_name_t process, const char *key);

/* Call it when the runtime has been finalized, so that what we published upsets no later session.
 */
void hotfix_runtime_prepare_next_session(void);

/* Whether the job runs with fault tolerance (ULFM). */
bool hotfix_tolerates_faults(void);

/* Whether MPI_Finalize is set to return although a rank has been lost. */
bool hotfix_runtime_may_lose_ranks(void);

#endif
