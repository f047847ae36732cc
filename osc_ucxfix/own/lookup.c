/* The origin's side of the directory: finding a peer's region, and caching its key. */
#include "osc_ucxfix/own/own.h"

#include <stdlib.h>

enum {
    SEARCH_AGAIN = -1,
    DEEPEST_TREE = 256, /* far beyond a real one; a search that a change has misled may loop */
    MOST_SEARCHES = 1000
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
    for (uint32_t index = 1; index <= peer->cache.highest_index; index++)
        fabric_release_key(((struct cached_region *)range_at(&peer->cache, index))->key);
    range_map_clear(&peer->cache);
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

/* The tree may change meanwhile. A sealed entry is right however the search came to it. */
static int descend(const struct peer *peer, uint32_t index, uint64_t address, struct entry *entry)
{
    for (int depth = 0; index && index < peer->table_capacity && depth < DEEPEST_TREE; depth++) {
        int status = read_from(peer->table, peer->mapped_table, (size_t)index * peer->table_stride,
                               entry, peer->table_stride);
        if (status != MPI_SUCCESS)
            return status;
        if (range_holds(&entry->range, address))
            return entry->seal == entry_seal(entry, peer->table_stride) ? MPI_SUCCESS
                                                                        : MPI_ERR_RMA_RANGE;
        index = entry->range.child[entry->range.base <= address];
    }
    return MPI_ERR_RMA_RANGE;
}

static int read_summary(const struct peer *peer, struct summary *summary)
{
    return read_control(peer, offsetof(struct control, summary), summary, sizeof *summary);
}

static int search_once(struct peer *peer, const struct summary *summary, uint64_t address,
                       struct entry *entry)
{
    int status = summary->table_address == peer->table.address ? MPI_SUCCESS : follow_table(peer);
    if (status != MPI_SUCCESS)
        return status;
    return descend(peer, (uint32_t)summary->version_and_root, address, entry);
}

/* Finding nothing counts only if the tree stood still, or if it happens again and again. */
static int search(struct peer *peer, uint64_t address, struct entry *entry)
{
    struct summary before, after;
    int status = read_summary(peer, &before);
    for (int searches = 0; status == MPI_SUCCESS && searches < MOST_SEARCHES; before = after) {
        int found = search_once(peer, &before, address, entry);
        if (found != MPI_ERR_RMA_RANGE && found != SEARCH_AGAIN)
            return found;
        status = read_summary(peer, &after);
        if (status != MPI_SUCCESS)
            return status;
        if (memcmp(&before, &after, sizeof before) != 0)
            searches++;
        else if (found == MPI_ERR_RMA_RANGE && !(before.version_and_root & ONE_VERSION))
            break;
        else
            opal_progress();
    }
    return status == MPI_SUCCESS ? MPI_ERR_RMA_RANGE : status;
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
    struct cached_region *region = (struct cached_region *)range_map_insert(
        &peer->cache, found.entry.range.base, found.entry.range.size);
    if (!region) {
        fabric_release_key(key);
        return MPI_ERR_NO_MEM;
    }
    region->key = key;
    peer->latest = *region;
    return MPI_SUCCESS;
}

int own_find_region(struct own_window *own, struct peer *peer, uint64_t address)
{
    bool is_self = peer->rank == own->rank;
    struct range *range = range_map_at_or_below(is_self ? &own->regions : &peer->cache, address);
    if (!range || !range_holds(range, address))
        return is_self ? MPI_ERR_RMA_RANGE : fetch_region(peer, address);
    peer->latest.range = *range;
    peer->latest.key = is_self ? NULL : ((struct cached_region *)range)->key;
    return MPI_SUCCESS;
}
