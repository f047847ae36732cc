/* The origin's side of the directory: finding a peer's region, and caching its key. */
#include "osc_ucxfix/own/own.h"

#include <sys/param.h>

enum {
    SEARCH_AGAIN = -1,
    DEEPEST_TREE = 256, /* far beyond a real one; a search that a change has misled may loop */
    MOST_DESCENTS = 3,  /* a steady rhythm of changes can mislead every one */
    SCAN_BYTES = 16384
};

union any_entry {
    struct entry entry;
    char bytes[sizeof(struct entry) + LARGEST_KEY];
};

static int read_from(struct remote place, const void *mapped, size_t offset, void *to, size_t size)
{
    if (!mapped) {
        place.address += offset;
        return fabric_read(&place, to, size);
    }
    memcpy(to, (const char *)mapped + offset, size);
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    return MPI_SUCCESS;
}

static int read_control(const struct peer *peer, size_t offset, void *to, size_t size)
{
    return read_from(peer->control, peer->mapped_control, offset, to, size);
}

void own_drop_cache(struct peer *peer)
{
    key_cache_clear(&peer->cache, fabric_release_key);
    peer->latest = (struct cached_region){0};
}

static int note_detaches(struct peer *peer, uint64_t detaches)
{
    if (detaches == peer->detaches)
        return MPI_SUCCESS;
    /* Transfers under way use the keys. */
    int status = own_flush_peer(peer);
    if (status != MPI_SUCCESS)
        return status;
    own_drop_cache(peer);
    peer->detaches = detaches;
    return MPI_SUCCESS;
}

static int renew_lease(struct own_window *own, struct peer *peer)
{
    static const uint8_t set = 1;
    uint8_t *outdated = (uint8_t *)own->control + outdated_offset(peer->rank, own->ranks);
    uint64_t now = nanoseconds_now(), detaches;
    if (!__atomic_load_n(outdated, __ATOMIC_ACQUIRE) && now < peer->lease_end)
        return MPI_SUCCESS;

    peer->lease_end = 0;
    __atomic_store_n(outdated, 0, __ATOMIC_SEQ_CST);
    struct remote watching = control_field(peer, watching_offset(own->rank));
    peer->unflushed = true;
    int status = fabric_put(&watching, &set, sizeof set, NULL);
    if (status == MPI_SUCCESS)
        status = own_flush_peer(peer);
    if (status == MPI_SUCCESS)
        status = read_control(peer, offsetof(struct control, detaches), &detaches, sizeof detaches);
    if (status == MPI_SUCCESS)
        status = note_detaches(peer, detaches);
    if (status == MPI_SUCCESS)
        peer->lease_end = now + LEASE;
    return status;
}

int own_refresh_cache(struct own_window *own, struct peer *peer)
{
    if (peer->mapped_control)
        return note_detaches(peer,
                             __atomic_load_n(&peer->mapped_control->detaches, __ATOMIC_ACQUIRE));
    return own->dynamic ? renew_lease(own, peer) : MPI_SUCCESS;
}

static int follow_table(struct peer *peer)
{
    struct table table;
    int status = read_control(peer, offsetof(struct control, table), &table, sizeof table);
    if (status != MPI_SUCCESS)
        return status;
    if (table.seal != table_seal(&table))
        return SEARCH_AGAIN;
    fabric_key key = fabric_unpack(peer->control.link, table.key);
    if (!key)
        return MPI_ERR_OTHER;
    fabric_release_key(peer->table.key);
    peer->table = (struct remote){peer->control.link, key, table.address};
    peer->mapped_table = fabric_mapping(key, table.address);
    peer->table_stride = table.stride;
    peer->table_capacity = table.capacity;
    return MPI_SUCCESS;
}

static int read_entries(const struct peer *peer, uint32_t first, uint32_t count, void *to)
{
    return read_from(peer->table, peer->mapped_table, (size_t)first * peer->table_stride, to,
                     (size_t)count * peer->table_stride);
}

/* The tree may change meanwhile. A sealed entry is right however the search came to it. */
static bool is_sealed_around(const struct peer *peer, const struct entry *entry, uint64_t address)
{
    return range_holds(&entry->range, address) &&
           entry->seal == entry_seal(entry, peer->table_stride);
}

static int descend(const struct peer *peer, uint32_t index, uint64_t address, struct entry *entry)
{
    for (int depth = 0; index && index < peer->table_capacity && depth < DEEPEST_TREE; depth++) {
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
    _Alignas(struct entry) char batch[SCAN_BYTES];
    for (uint32_t first = 0, count; first < peer->table_capacity; first += count) {
        count = MIN(peer->table_capacity - first, SCAN_BYTES / peer->table_stride);
        int status = read_entries(peer, first, count, batch);
        if (status != MPI_SUCCESS)
            return status;
        for (size_t i = 0; i < count; i++) {
            memcpy(entry, batch + i * peer->table_stride, peer->table_stride);
            if (is_sealed_around(peer, entry, address))
                return MPI_SUCCESS;
        }
    }
    return MPI_ERR_RMA_RANGE;
}

static int read_summary(const struct peer *peer, struct summary *summary)
{
    return read_control(peer, offsetof(struct control, summary), summary, sizeof *summary);
}

/* Finding nothing counts after a descent if the tree stood still, and after a scan if the table did
 * not move. */
static int search_once(struct peer *peer, bool by_scan, uint64_t address, struct entry *entry)
{
    struct summary before, after;
    int status = read_summary(peer, &before);
    if (status == MPI_SUCCESS && before.table_address != peer->table.address)
        status = follow_table(peer);
    if (status != MPI_SUCCESS)
        return status;
    status = by_scan ? scan(peer, address, entry)
                     : descend(peer, (uint32_t)before.version_and_root, address, entry);
    if (status != MPI_ERR_RMA_RANGE)
        return status;
    status = read_summary(peer, &after);
    if (status != MPI_SUCCESS)
        return status;
    bool stood_still = before.version_and_root == after.version_and_root &&
                       !(before.version_and_root & ONE_VERSION);
    bool is_certain = after.table_address == peer->table.address && (by_scan || stood_still);
    return is_certain ? MPI_ERR_RMA_RANGE : SEARCH_AGAIN;
}

static int search(struct peer *peer, uint64_t address, struct entry *entry)
{
    for (unsigned tries = 0;; tries++) {
        int status = search_once(peer, tries >= MOST_DESCENTS, address, entry);
        if (status != SEARCH_AGAIN)
            return status;
        opal_progress();
    }
}

static int fetch_region(struct peer *peer, uint64_t address)
{
    union any_entry found;
    int status = search(peer, address, &found.entry);
    if (status != MPI_SUCCESS)
        return status;
    fabric_key key = fabric_unpack(peer->control.link, found.entry.key);
    if (!key)
        return MPI_ERR_OTHER;
    struct cached_region *region =
        key_cache_add(&peer->cache, found.entry.range.base, found.entry.range.size);
    if (!region) {
        fabric_release_key(key);
        return MPI_ERR_NO_MEM;
    }
    region->key = key;
    region->is_mapped = fabric_mapping(key, address) != NULL;
    peer->latest = *region;
    return MPI_SUCCESS;
}

static int find_own_region(const struct own_window *own, struct peer *self, uint64_t address)
{
    const struct range *range = range_map_at_or_below(&own->regions, address);
    if (!range || !range_holds(range, address))
        return MPI_ERR_RMA_RANGE;
    self->latest.range = *range;
    return MPI_SUCCESS;
}

int own_find_region(struct own_window *own, struct peer *peer, uint64_t address)
{
    if (peer->rank == own->rank)
        return find_own_region(own, peer, address);
    const struct cached_region *region = key_cache_find(&peer->cache, address);
    if (!region)
        return fetch_region(peer, address);
    peer->latest = *region;
    return MPI_SUCCESS;
}
