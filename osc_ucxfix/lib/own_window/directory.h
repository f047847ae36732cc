/* What a process publishes for a window. Peers read it with gets, or through a mapping on the same
 * node, without a lock and without the owner's help. */
#ifndef OSC_UCXFIX_OWN_DIRECTORY_H
#define OSC_UCXFIX_OWN_DIRECTORY_H

#include "osc_ucxfix/lib/own_window/digest.h"
#include "osc_ucxfix/lib/own_window/fabric.h"
#include "osc_ucxfix/lib/range_map.h"

/* A node of the tree of attached regions. The seal shows that a copy of it is whole. */
struct entry {
    struct range range;
    fabric_registration registration;
    uint64_t seal;
    char key[]; /* to the end of the node */
};

static inline uint64_t entry_seal(const struct entry *entry, uint32_t stride)
{
    return digest(digest(0, &entry->range, offsetof(struct range, child)), entry->key,
                  stride - sizeof *entry);
}

/* Where the tree's nodes are. It moves to a larger table as it grows. */
struct table {
    uint64_t address;
    uint32_t stride, capacity;
};

/* An origin reads this at the start of each operation, so a detach has nobody to tell. */
struct summary {
    uint64_t detaches;         /* when it changes, the keys that were cached may be wrong */
    uint64_t version_and_root; /* the version, in the upper half, is odd during a change */
    struct table table;
    uint64_t table_seal;
};

#define ONE_VERSION (UINT64_C(1) << 32)

static inline uint64_t table_seal(const struct table *table)
{
    return digest(0, table, sizeof *table);
}

struct control {
    _Alignas(CACHE_LINE) uint64_t epoch_lock;
    _Alignas(CACHE_LINE) uint64_t accumulate_lock;
    _Alignas(CACHE_LINE) struct summary summary;
};

#endif
