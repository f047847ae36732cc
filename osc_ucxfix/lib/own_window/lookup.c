/* SPDX-License-Identifier: BSD-3-Clause */
/* The origin's side of the directory: finding a peer's region, and caching its key. */
#include "osc_ucxfix/lib/own_window/own.h"

#include <string.h>
#include <sys/param.h>

enum {
    DEEPEST_TREE = 256, /* far beyond a real one; a descent that a change has misled may loop */
    BATCH_BYTES = 16384
};

/* What one read fetched, and the entry in it that was looked for. */
struct search {
    const struct entry *found;
    _Alignas(struct entry) char batch[BATCH_BYTES];
};

static int read_from(const struct peer *peer, uint64_t address, void *to, size_t size)
{
    if (peer->link)
        return link_read(peer->link, address, to, size);
    memcpy(to, (const void *)address, size);
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    return MPI_SUCCESS;
}

static int read_summary(struct peer *peer)
{
    return read_from(peer, peer->summary_address, &peer->summary, sizeof peer->summary);
}

/* The tree may change meanwhile. A whole entry is right however the search came to it. */
static int look_among(const struct peer *peer, uint32_t first, uint32_t count, uint64_t address,
                      struct search *search)
{
    size_t stride = peer->summary.table.stride;
    int status = read_from(peer, peer->summary.table.address + first * stride, search->batch,
                           count * stride);
    for (size_t i = 0; i < count && status == MPI_SUCCESS; i++) {
        search->found = (const struct entry *)(search->batch + i * stride);
        if (range_holds(&search->found->range, address) &&
            search->found->checksum == entry_checksum(search->found, (uint32_t)stride))
            return MPI_SUCCESS;
    }
    return first_error(status, MPI_ERR_RMA_RANGE);
}

static int descend(const struct peer *peer, uint64_t address, struct search *search)
{
    uint32_t index = (uint32_t)peer->summary.root;
    for (int depth = 0; index && index < peer->summary.table.capacity && depth < DEEPEST_TREE;
         depth++) {
        int status = look_among(peer, index, 1, address, search);
        if (status != MPI_ERR_RMA_RANGE)
            return status;
        index = search->found->range.child[search->found->range.base <= address];
    }
    return MPI_ERR_RMA_RANGE;
}

/* A change of the tree can mislead a descent, but not a scan of the table, so only a scan can show
 * that there is no region. A table that one read can fetch is scanned at once. */
static int search_table(struct peer *peer, uint64_t address, struct search *search)
{
    const struct table *table = &peer->summary.table;
    while (table->checksum != table_checksum(table)) {
        opal_progress();
        int status = read_summary(peer);
        if (status != MPI_SUCCESS)
            return status;
    }
    int status = (size_t)table->capacity * table->stride > BATCH_BYTES
                     ? descend(peer, address, search)
                     : MPI_ERR_RMA_RANGE;
    for (uint32_t first = 0, count; first < table->capacity && status == MPI_ERR_RMA_RANGE;
         first += count) {
        count = MIN(table->capacity - first, BATCH_BYTES / table->stride);
        status = look_among(peer, first, count, address, search);
    }
    return status;
}

int own_cache_region(struct peer *peer, const struct entry *entry)
{
    const struct range *range = &entry->range;
    struct remote_key key = {0};
    if (peer->link && !link_unpack(peer->link, entry->key, range->base, &key))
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

static __attribute__((noinline)) int fetch_region(struct peer *peer, uint64_t address)
{
    struct search search;
    int status = search_table(peer, address, &search);
    return status == MPI_SUCCESS ? own_cache_region(peer, search.found) : status;
}

int own_find_region(struct peer *peer, uint64_t address)
{
    const struct cached_region *region = key_cache_find(&peer->cache, address);
    if (!region)
        return fetch_region(peer, address);
    peer->latest = *region;
    return MPI_SUCCESS;
}

void own_release_key(struct remote_key key)
{
    if (key.handle)
        link_release_key(key);
}

int own_refresh_cache(struct peer *peer)
{
    int status = read_summary(peer);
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
