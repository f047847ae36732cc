/* SPDX-License-Identifier: BSD-3-Clause */
/* The processes that our windows reach: their endpoints, their keys and their slabs. */
#include "common/lib/map.h"
#include "osc_ucxfix/lib/own_window/worker.h"

#include <stdlib.h>
#include <string.h>

struct named_link {
    uint64_t name;
    struct link *link;
};

static int by_name(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(uint64_t));
}

static struct hotfix_map links = HOTFIX_MAP(struct named_link, by_name);

static struct link *add_link(uint64_t name, const struct address *address, size_t size)
{
    struct link *link = calloc(1, sizeof *link + size);
    if (!link || !hotfix_map_add(&links, &(struct named_link){name, link})) {
        free(link);
        return NULL;
    }
    memcpy(link->address, address, size);
    link->is_self = name == worker.identity.name;
    link->may_use_mailbox = !worker.identity.has_devices && !link->address->has_devices;
    return link;
}

struct link *link_to(uint64_t name, const void *address, size_t size)
{
    mutex_enter(&worker.lock);
    const struct named_link *known = hotfix_map_find(&links, &name);
    struct link *link = known ? known->link : address ? add_link(name, address, size) : NULL;
    mutex_leave(&worker.lock);
    return link;
}

static void forget_chunks(struct known_chunk *chunk)
{
    for (struct known_chunk *next; chunk; chunk = next) {
        next = chunk->next;
        link_release_key(chunk->key);
        free(chunk);
    }
}

void links_forget(void)
{
    for (struct named_link *known; (known = hotfix_map_any(&links));) {
        forget_chunks(known->link->chunks);
        free(known->link);
        hotfix_map_remove(&links, known);
    }
}

/* It does not wait for the peer. */
static bool make_endpoint(struct link *link)
{
    const ucp_ep_params_t wishes = {.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS,
                                    .address = (const void *)(link->address + 1)};
    const struct address *ours = worker.identity.address;
    ucp_ep_h endpoint;
    if (ucp.ep_create(worker.handle, &wishes, &endpoint) != UCS_OK)
        return false;
    link->endpoint = endpoint;
    if (ours->takes_checked_puts && link->address->takes_checked_puts && endpoint_is_tcp(endpoint))
        __atomic_store_n(&link->takes_checked_puts, true, __ATOMIC_RELEASE);
    return true;
}

bool link_unpack(struct link *link, const void *packed_key, uint64_t base, struct remote_key *key)
{
    void *mapped = (void *)base;
    mutex_enter(&worker.lock);
    bool unpacked = (link->endpoint || make_endpoint(link)) &&
                    ucp.ep_rkey_unpack(link->endpoint, packed_key, &key->handle) == UCS_OK;
    if (unpacked)
        key->mapped =
            link->is_self || ucp.rkey_ptr(key->handle, base, &mapped) == UCS_OK ? mapped : NULL;
    mutex_leave(&worker.lock);
    return unpacked;
}

void link_release_key(struct remote_key key)
{
    mutex_enter(&worker.lock);
    ucp.rkey_destroy(key.handle);
    mutex_leave(&worker.lock);
}

static int read_chunk(struct link *link, const struct known_chunk *chunk, uint64_t address,
                      void *to, size_t size)
{
    if (!chunk->key.mapped)
        return link_fetch(&(struct remote){link, chunk->key, address}, to, size);
    memcpy(to, chunk->key.mapped + (address - chunk->base), size);
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    return MPI_SUCCESS;
}

/* The first chunk comes with the peer's address, and each names the next. Another thread may learn
 * the same one meanwhile. */
static __attribute__((noinline)) bool learn_chunk(struct link *link, struct known_chunk *previous)
{
    struct registration listed = {.base = link->address->first_chunk, .size = FIRST_CHUNK};
    const char *key =
        previous ? listed.packed_key : (const char *)link->address + link->address->key_offset;
    if (previous && read_chunk(link, previous, previous->base + offsetof(struct chunk_head, next),
                               &listed, sizeof listed) != MPI_SUCCESS)
        return false;
    /* A peer lists a chunk before it tells anyone of a block in it. */
    HOTFIX_ASSERT(listed.base);
    struct known_chunk *new = calloc(1, sizeof *new), *none = NULL;
    if (!new || !link_unpack(link, key, (uintptr_t)listed.base, &new->key)) {
        free(new);
        return false;
    }
    new->base = (uintptr_t)listed.base;
    new->size = listed.size;
    if (!__atomic_compare_exchange_n(previous ? &previous->next : &link->chunks, &none, new, false,
                                     __ATOMIC_RELEASE, __ATOMIC_RELAXED))
        forget_chunks(new);
    return true;
}

/* NULL on failure. */
static const struct known_chunk *chunk_around(struct link *link, uint64_t address)
{
    struct known_chunk *chunk = NULL;
    do {
        struct known_chunk **next = chunk ? &chunk->next : &link->chunks;
        if (!__atomic_load_n(next, __ATOMIC_ACQUIRE) && !learn_chunk(link, chunk))
            return NULL;
        chunk = __atomic_load_n(next, __ATOMIC_ACQUIRE);
    } while (address - chunk->base >= chunk->size);
    return chunk;
}

int link_locate(struct remote *block)
{
    const struct known_chunk *chunk = chunk_around(block->link, block->address);
    if (chunk)
        block->key = chunk->key;
    return chunk ? MPI_SUCCESS : MPI_ERR_OTHER;
}

int link_read(struct link *link, uint64_t address, void *to, size_t size)
{
    const struct known_chunk *chunk = chunk_around(link, address);
    return chunk ? read_chunk(link, chunk, address, to, size) : MPI_ERR_OTHER;
}
