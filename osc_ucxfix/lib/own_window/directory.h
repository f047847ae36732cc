/* SPDX-License-Identifier: BSD-3-Clause */
/* What a process publishes for a window. Peers read it with gets, or through a mapping on the same
 * node, without a lock and without the owner's help. Checksums show that a copy is whole. */
#ifndef OSC_UCXFIX_OWN_DIRECTORY_H
#define OSC_UCXFIX_OWN_DIRECTORY_H

#include "common/lib/checksum.h"
#include "osc_ucxfix/lib/own_window/transport.h"
#include "osc_ucxfix/lib/range_map.h"

#include <string.h>

/* A node of the tree of attached regions. It keeps its place in the table while it is attached. */
struct entry {
    struct range range;
    struct ucp_mem *registration;
    uint64_t checksum;
    char key[]; /* to the end of the node */
};

static inline uint64_t entry_checksum(const struct entry *entry, uint32_t stride)
{
    uint64_t sum = hotfix_checksum(HOTFIX_EMPTY_CHECKSUM, entry, offsetof(struct range, child));
    return hotfix_checksum(sum, entry->key, stride - sizeof *entry);
}

/* Where the nodes are. The tree moves to a larger table as it grows, and the old one stays as it
 * was, so any table that was current during an operation holds that operation's regions. */
struct table {
    uint64_t address;
    uint32_t stride, capacity;
    uint64_t checksum;
};

static inline uint64_t table_checksum(const struct table *table)
{
    char bytes[offsetof(struct table, checksum)];
    return hotfix_checksum(HOTFIX_EMPTY_CHECKSUM, memcpy(bytes, table, sizeof bytes), sizeof bytes);
}

/* An origin reads this at the start of each operation, so a detach has nobody to tell. */
struct summary {
    uint64_t detaches; /* when it changes, the keys that were cached may be wrong */
    uint64_t root;
    struct table table;
};

struct control {
    _Alignas(CACHE_LINE) uint64_t epoch_lock;
    _Alignas(CACHE_LINE) uint64_t accumulate_lock;
    _Alignas(CACHE_LINE) struct summary summary;
};

#endif
