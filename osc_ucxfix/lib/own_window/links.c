/* The processes that our windows reach: their endpoints, their keys and their slabs. */
#include "osc_ucxfix/lib/own_window/worker.h"
#include "osc_ucxfix/lib/range_map.h"

#include <stdlib.h>
#include <string.h>

/* Filed under the worker's name. */
struct known_link {
    struct range range;
    fabric_link link;
};

/* A chunk of a peer's slab. */
struct reach {
    uint64_t base, size;
    struct fabric_key key;
    char *mapped; /* or NULL */
};

static struct range_map links = {.stride = sizeof(struct known_link)};

fabric_link fabric_find_link(uint64_t name)
{
    mutex_enter(&worker.lock);
    const struct known_link *known = (struct known_link *)range_map_find(&links, name);
    fabric_link link = known ? known->link : NULL;
    mutex_leave(&worker.lock);
    return link;
}

static fabric_link make_link(uint64_t name, const void *address, size_t size)
{
    fabric_link link = calloc(1, sizeof *link + size);
    if (!link)
        return NULL;
    memcpy(link->address, address, size);
    link->is_self = name == worker.identity.name;
    link->host_only = !worker.identity.has_devices && !link->address->has_devices;
    return link;
}

fabric_link fabric_add_link(uint64_t name, const void *address, size_t size)
{
    mutex_enter(&worker.lock);
    struct known_link *known = (struct known_link *)range_map_find(&links, name);
    if (!known)
        known = (struct known_link *)range_map_insert(&links, name, 0);
    if (known && !known->link)
        known->link = make_link(name, address, size);
    fabric_link link = known ? known->link : NULL;
    mutex_leave(&worker.lock);
    return link;
}

void links_forget(void)
{
    for (uint32_t index = 1; index <= links.highest_index; index++) {
        fabric_link link = ((struct known_link *)range_at(&links, index))->link;
        if (!link)
            continue;
        while (link->known_chunks > 0)
            fabric_release_key(link->chunks[--link->known_chunks].key);
        free(link->chunks);
        free(link);
    }
    range_map_clear(&links);
}

/* With the worker's lock held, as for the next two. */
static bool unpack(fabric_link link, const void *packed_key, struct reach *reach)
{
    void *mapped;
    if (ucp.ep_rkey_unpack(link->endpoint, packed_key, &reach->key.handle) != UCS_OK)
        return false;
    reach->key.is_mapped = ucp.rkey_ptr(reach->key.handle, reach->base, &mapped) == UCS_OK;
    reach->mapped = link->is_self ? (char *)reach->base : reach->key.is_mapped ? mapped : NULL;
    return true;
}

static bool add_chunk(fabric_link link, uint64_t base, uint64_t size, const void *packed_key)
{
    struct reach *chunk = &link->chunks[link->known_chunks];
    *chunk = (struct reach){.base = base, .size = size};
    if (!unpack(link, packed_key, chunk))
        return false;
    __atomic_store_n(&link->known_chunks, link->known_chunks + 1, __ATOMIC_RELEASE);
    return true;
}

/* It does not wait for the peer. */
static bool connect_to(fabric_link link)
{
    if (link->known_chunks > 0)
        return true;
    const struct address *address = link->address;
    const ucp_ep_params_t wishes = {.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS,
                                    .address = (const void *)(address + 1)};
    ucp_ep_h endpoint = link->endpoint;
    if (!endpoint && ucp.ep_create(worker.handle, &wishes, &endpoint) != UCS_OK)
        return false;
    link->endpoint = endpoint;
    link->chunks = link->chunks ? link->chunks : calloc(MOST_CHUNKS, sizeof *link->chunks);
    if (!link->chunks ||
        !add_chunk(link, address->root, FIRST_CHUNK, (const char *)address + address->key_offset))
        return false;
    if (link->host_only && !link->is_self && link->chunks->mapped)
        link->errand.mailbox = &((struct root *)link->chunks->mapped)->mailbox;
    return true;
}

bool fabric_unpack(fabric_link link, const void *packed_key, uint64_t base, struct fabric_key *key)
{
    struct reach reach = {.base = base};
    mutex_enter(&worker.lock);
    bool unpacked = connect_to(link) && unpack(link, packed_key, &reach);
    mutex_leave(&worker.lock);
    if (unpacked)
        *key = reach.key;
    return unpacked;
}

void fabric_release_key(struct fabric_key key)
{
    mutex_enter(&worker.lock);
    ucp.rkey_destroy(key.handle);
    mutex_leave(&worker.lock);
}

static int read_chunk(fabric_link link, const struct reach *chunk, uint64_t address, void *to,
                      size_t size)
{
    if (!chunk->mapped)
        return traffic_fetch(&(struct remote){link, chunk->key, address}, to, size);
    memcpy(to, chunk->mapped + (address - chunk->base), size);
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    return MPI_SUCCESS;
}

/* The first chunk comes with the peer's address, and lists the others. */
static __attribute__((noinline)) bool learn_chunk(fabric_link link, int index)
{
    struct chunk chunk;
    uint64_t listed = link->address->root + offsetof(struct root, chunks) + index * sizeof chunk;
    if (index > 0 && read_chunk(link, link->chunks, listed, &chunk, sizeof chunk) != MPI_SUCCESS)
        return false;
    mutex_enter(&worker.lock);
    bool known = index == 0 ? connect_to(link)
                            : index < link->known_chunks ||
                                  add_chunk(link, chunk.base, chunk.size, chunk.packed_key);
    mutex_leave(&worker.lock);
    return known;
}

/* A peer lists a chunk before it tells anyone of a block in it. NULL on failure. */
static const struct reach *chunk_around(fabric_link link, uint64_t address)
{
    for (int index = 0; index < MOST_CHUNKS; index++) {
        if (index >= __atomic_load_n(&link->known_chunks, __ATOMIC_ACQUIRE) &&
            !learn_chunk(link, index))
            break;
        if (address - link->chunks[index].base < link->chunks[index].size)
            return &link->chunks[index];
    }
    return NULL;
}

int fabric_locate(struct remote *block)
{
    const struct reach *chunk = chunk_around(block->link, block->address);
    if (chunk)
        block->key = chunk->key;
    return chunk ? MPI_SUCCESS : MPI_ERR_OTHER;
}

int fabric_read(fabric_link link, uint64_t address, void *to, size_t size)
{
    const struct reach *chunk = chunk_around(link, address);
    return chunk ? read_chunk(link, chunk, address, to, size) : MPI_ERR_OTHER;
}
