/* SPDX-License-Identifier: BSD-3-Clause */
/* The PMIx calls under runtime.c and exchange.c. */
#ifndef HOTFIX_HOST_PMIX_CALLS_H
#define HOTFIX_HOST_PMIX_CALLS_H

#include "common/host/headers.h"

/* How long a lookup waits for a key: one of these, or a number of seconds. */
enum {
    HOTFIX_FROM_NODE = -2,  /* not at all: only what this node's server already has */
    HOTFIX_FROM_OWNER = -1, /* the same, but a process on another node is asked, once it has
                             * handed in its data */
    HOTFIX_UNTIL_FOUND = 0  /* as long as stock's lookups do */
};

enum hotfix_answer {
    HOTFIX_FOUND,
    HOTFIX_NOT_FOUND,
    HOTFIX_TIMED_OUT,
    HOTFIX_FAILED
};

struct hotfix_value {
    enum hotfix_answer answer;
    uint32_t number;
    char *bytes; /* of a string or a byte object, or NULL. The caller frees them. */
    size_t size; /* a NUL need not follow */
};

/* It allocates nothing itself, so that a lack of memory cannot pass for a missing key. */
struct hotfix_value hotfix_pmix_get(opal_process_name_t process, const char *key, int patience);

void hotfix_pmix_put(const char *key, const void *data, size_t size);

/* Whether the job runs without the exchange of data at start-up (pmix_base_collect_data=0). */
bool hotfix_pmix_fetches_on_demand(void);

/* Whether a process may wait for another's keys before it hands in its own. PMI-1 and PMI-2, which
 * 4.1 supports, cannot. With pmix_base_async_modex its peers may not wait for the exchange, and end
 * the job if they ask for its keys two seconds too soon. */
bool hotfix_pmix_allows_early_lookups(void);

#endif
