/* The two PMIx calls under runtime.c. pmix_calls.c has them for each series. */
#ifndef HOTFIX_HOST_PMIX_CALLS_H
#define HOTFIX_HOST_PMIX_CALLS_H

#include "common/host/headers.h"

enum hotfix_patience {
    HOTFIX_FROM_NODE, /* only what this node's server already has */
    HOTFIX_BRIEFLY,   /* ask other nodes too, for HOTFIX_BRIEF_SECONDS */
    HOTFIX_UNTIL_FOUND
};

enum {
    HOTFIX_BRIEF_SECONDS = 10
};

/* Strings and byte objects come back as they are, and 32-bit numbers as their four bytes. */
char *hotfix_pmix_get(opal_process_name_t process, const char *key, enum hotfix_patience patience,
                      size_t *size);

void hotfix_pmix_put(const char *key, const void *data, size_t size);

/* Whether start-up gives every node the data of the whole job. */
bool hotfix_pmix_collects_all(void);

#endif
