/* The record that a process publishes about itself. It is text, and its first two words keep
 * their meaning in every version. */
#ifndef HOTFIX_PEER_RECORD_H
#define HOTFIX_PEER_RECORD_H

#include "common/catalogue.h"

struct hotfix_peer_record {
    char version[32];
    uint64_t fingerprint;
    hotfix_set shared_fixes; /* those of scope HOTFIX_PEERS that are on */
    bool reports;            /* takes part in the job's summary */
    uint32_t next_program;   /* the first rank of the job's next executable */
    char *node_ranks;        /* in large jobs, from a node's lowest rank: "0,1,2"; or "" */
};

/* Returns allocated text, or NULL. */
char *hotfix_peer_record_format(const struct hotfix_peer_record *record);

/* `record->node_ranks` points into `text`. Of another build's record only the version and the
 * fingerprint are read. */
bool hotfix_peer_record_parse(char *text, struct hotfix_peer_record *record);

#endif
