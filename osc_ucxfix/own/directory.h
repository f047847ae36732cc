/* What a process publishes for a window. Peers read it with gets, or through a mapping on the same
 * node, without a lock and without the owner's help. */
#ifndef OSC_UCXFIX_OWN_DIRECTORY_H
#define OSC_UCXFIX_OWN_DIRECTORY_H

#include "osc_ucxfix/clock.h"
#include "osc_ucxfix/digest.h"
#include "osc_ucxfix/own/fabric.h"
#include "osc_ucxfix/range_map.h"

enum {
    LARGEST_KEY = 1024,
    CACHE_LINE = 64
};

/* A peer that cannot map our control block trusts its cached keys for this long. A detach tells it
 * to drop them, and waits until it has been told or the time is over. */
#define LEASE (50 * MILLISECOND)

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
    uint64_t seal;
    uint64_t address;
    uint32_t stride, capacity;
    char key[LARGEST_KEY];
};

static inline uint64_t table_seal(const struct table *table)
{
    return digest(0, &table->address, sizeof *table - offsetof(struct table, address));
}

struct summary {
    uint64_t version_and_root; /* the version, in the upper half, is odd during a change */
    uint64_t table_address;
};

#define ONE_VERSION (UINT64_C(1) << 32)

struct control {
    _Alignas(CACHE_LINE) uint64_t epoch_lock;
    _Alignas(CACHE_LINE) uint64_t accumulate_lock;
    _Alignas(CACHE_LINE) uint64_t detaches;
    _Alignas(CACHE_LINE) struct summary summary;
    struct table table;
    /* Two bytes for each rank follow, which that rank sets. */
};

/* Set while `rank` may hold a lease on our keys. */
static inline size_t watching_offset(int rank)
{
    return sizeof(struct control) + (size_t)rank;
}

/* Set when `rank` has detached something since we took a lease on its keys. */
static inline size_t outdated_offset(int rank, int ranks)
{
    return watching_offset(ranks) + (size_t)rank;
}

#endif
