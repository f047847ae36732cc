/* The job's runtime (PMIx), which 4.1 and 5.0 reach differently. Usable once a coll, osc or pml
 * component is open. Results are allocated and end in a NUL; NULL means that there is none. */
#ifndef HOTFIX_HOST_RUNTIME_H
#define HOTFIX_HOST_RUNTIME_H

#include "common/host/headers.h"

opal_process_name_t hotfix_runtime_self(void);
uint32_t hotfix_runtime_job_size(void);

/* The first rank after those that run this process's executable. */
uint32_t hotfix_runtime_next_program(void);

/* This job's ranks on this node, as "0,1,2". */
char *hotfix_runtime_node_ranks(void);

char *hotfix_runtime_hostname(opal_process_name_t process);

/* Peers see it if it is published before the pml has been selected and closed. */
void hotfix_runtime_publish(const char *key, const void *data, size_t size);

/* For a key that `process` is known to publish: waits for it. `size` may be NULL. */
char *hotfix_runtime_fetch(opal_process_name_t process, const char *key, size_t *size);

/* For a key that it may never publish. */
char *hotfix_runtime_fetch_if_published(opal_process_name_t process, const char *key);

_Noreturn void hotfix_runtime_abort(void);

#endif
