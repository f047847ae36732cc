/* The origin's side of the directory: finding a peer's region, and caching its key. */
#include "osc_ucxfix/lib/own_window/own.h"

#include <sys/param.h>

enum {
    DEEPEST_TREE = 256, /* far beyond a real one; a search that a change has misled may loop */
    MOST_DESCENTS = 3,  /* a steady rhythm of changes can mislead every one */
    SCAN_BYTES = 16384
};

union any_entry {
    struct entry entry;
    char bytes[sizeof(struct entry) + LARGEST_KEY];
};

static int read_from(const struct peer *peer, uint64_t address, void *to, size_t size)
{
    if (peer->link)
        return fabric_read(peer->link, address, to, size);
    memcpy(to, (const void *)address, size);
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    return MPI_SUCCESS;
}

static int read_summary(struct peer *peer)
{
    return read_from(peer, peer->directory, &peer->summary, sizeof peer->summary);
}

int own_refresh_cache(struct peer *peer)
{
    int status = peer->directory ? read_summary(peer) : MPI_SUCCESS;
    if (status != MPI_SUCCESS || peer->summary.detaches == peer->detaches)
        return status;
    /* Transfers under way use the keys. */
    status = own_flush_peer(peer);
    if (status != MPI_SUCCESS)
        return status;
    key_cache_clear(&peer->cache, own_release_key);
    peer->latest = (struct cached_region){0};
    peer->detaches = peer->summary.detaches;
    return MPI_SUCCESS;
}

static int read_entries(const struct peer *peer, uint32_t first, uint32_t count, void *to)
{
    const struct table *table = &peer->summary.table;
    return read_from(peer, table->address + (size_t)first * table->stride, to,
                     (size_t)count * table->stride);
}

/* The tree may change meanwhile. A sealed entry is right however the search came to it. */
static bool is_sealed_around(const struct peer *peer, const struct entry *entry, uint64_t address)
{
    return range_holds(&entry->range, address) &&
           entry->seal == entry_seal(entry, peer->summary.table.stride);
}

static int descend(const struct peer *peer, uint64_t address, struct entry *entry)
{
    uint32_t index = (uint32_t)peer->summary.version_and_root;
    for (int depth = 0; index && index < peer->summary.table.capacity && depth < DEEPEST_TREE;
         depth++) {
        int status = read_entries(peer, index, 1, entry);
        if (status != MPI_SUCCESS || is_sealed_around(peer, entry, address))
            return status;
        index = entry->range.child[entry->range.base <= address];
    }
    return MPI_ERR_RMA_RANGE;
}

/* An entry keeps its place in the table while it is attached, so no change can mislead this. */
static int scan(const struct peer *peer, uint64_t address, struct entry *entry)
{
    const struct table *table = &peer->summary.table;
    _Alignas(struct entry) char batch[SCAN_BYTES];
    for (uint32_t first = 0, count; first < table->capacity; first += count) {
        count = MIN(table->capacity - first, SCAN_BYTES / table->stride);
        int status = read_entries(peer, first, count, batch);
        if (status != MPI_SUCCESS)
            return status;
        for (size_t i = 0; i < count; i++) {
            const char *candidate = batch + i * table->stride;
            if (is_sealed_around(peer, (const struct entry *)candidate, address)) {
                memcpy(entry, candidate, table->stride);
                return MPI_SUCCESS;
            }
        }
    }
    return MPI_ERR_RMA_RANGE;
}

static bool is_whole(const struct summary *summary)
{
    return summary->table_seal == table_seal(&summary->table);
}

/* Finding nothing counts after a descent if the tree stood still, and after a scan if the table did
 * not move. A table that one read can fetch is always scanned. */
static int search(struct peer *peer, uint64_t address, struct entry *entry)
{
    for (unsigned tries = 0;; tries++) {
        const struct summary before = peer->summary, *after = &peer->summary;
        bool by_scan = tries >= MOST_DESCENTS ||
                       (size_t)before.table.capacity * before.table.stride <= SCAN_BYTES;
        int status = is_whole(&before) ? (by_scan ? scan : descend)(peer, address, entry)
                                       : MPI_ERR_RMA_RANGE;
        if (status != MPI_ERR_RMA_RANGE || (status = read_summary(peer)) != MPI_SUCCESS)
            return status;
        bool stood_still = before.version_and_root == after->version_and_root &&
                           !(before.version_and_root & ONE_VERSION);
        if (is_whole(&before) && is_whole(after) && before.table.address == after->table.address &&
            (by_scan || stood_still))
            return MPI_ERR_RMA_RANGE;
        opal_progress();
    }
}

static int fetch_region(struct peer *peer, uint64_t address)
{
    union any_entry found;
    const struct range *range = &found.entry.range;
    struct fabric_key key = {0};
    int status = search(peer, address, &found.entry);
    if (status != MPI_SUCCESS)
        return status;
    if (peer->link && !fabric_unpack(peer->link, found.entry.key, range->base, &key))
        return MPI_ERR_OTHER;
    struct cached_region *region = key_cache_add(&peer->cache, range->base, range->size);
    if (!region) {
        own_release_key(key);
        return MPI_ERR_NO_MEM;
    }
    region->key = key;
    peer->latest = *region;
    return MPI_SUCCESS;
}

int own_find_region(struct peer *peer, uint64_t address)
{
    if (!peer->directory)
        return MPI_ERR_RMA_RANGE;
    const struct cached_region *region = key_cache_find(&peer->cache, address);
    if (!region)
        return fetch_region(peer, address);
    peer->latest = *region;
    return MPI_SUCCESS;
}
