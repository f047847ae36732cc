/* The PMIx calls under runtime.c. pmix_calls.c has them for each series. */
#ifndef HOTFIX_HOST_PMIX_CALLS_H
#define HOTFIX_HOST_PMIX_CALLS_H

#include "common/host/headers.h"

enum hotfix_patience {
    HOTFIX_FROM_NODE,  /* only what this node's server already has */
    HOTFIX_FROM_OWNER, /* what the process's own node has, which may be nothing */
    HOTFIX_UNTIL_FOUND
};

/* Strings and byte objects come back as they are, and 32-bit numbers as their four bytes. */
char *hotfix_pmix_get(opal_process_name_t process, const char *key, enum hotfix_patience patience,
                      size_t *size);

void hotfix_pmix_put(const char *key, const void *data, size_t size);

/* Whether the job runs without the exchange of data at start-up (pmix_base_collect_data=0). */
bool hotfix_pmix_fetches_on_demand(void);

/* Whether this node is known to hold everything that `process` published. */
bool hotfix_pmix_node_has_all_of(opal_process_name_t process);

#endif
