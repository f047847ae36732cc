/* The ranks of a window: their control blocks, and the state of our operations on each. */
#include "osc_ucxfix/lib/own_window/own.h"

#include <stdlib.h>
#include <sys/param.h>

void *own_allocate(const struct own_window *own, size_t size)
{
    return own->fabric ? fabric_allocate(size)
                       : aligned_alloc(CACHE_LINE, roundup(size, CACHE_LINE));
}

void own_deallocate(const struct own_window *own, void *block, size_t size)
{
    if (block && own->fabric)
        fabric_deallocate(block, size);
    else
        free(block);
}

/* UCP does even this process's own atomics: a network card's are not atomic against a CPU's. */
int own_control_atomic(const struct own_window *own, int rank, size_t offset,
                       enum fabric_atomic action, uint64_t operand, uint64_t *value)
{
    struct remote word = {.link = own->links[rank], .address = own->cards[rank].control + offset};
    if (word.link) {
        int status = fabric_locate(&word);
        return status == MPI_SUCCESS ? fabric_atomic(&word, action, sizeof operand, &operand, value)
                                     : status;
    }
    uint64_t *local = (uint64_t *)word.address;
    uint64_t old = action == FABRIC_ADD ? __sync_fetch_and_add(local, operand)
                                        : __sync_val_compare_and_swap(local, operand, *value);
    if (value)
        *value = old;
    return MPI_SUCCESS;
}

struct peer *own_meet_peer(struct own_window *own, int rank)
{
    const struct card *card = &own->cards[rank];
    struct peer *peer = malloc(sizeof *peer);
    if (!peer)
        return NULL;
    *peer = (struct peer){.next = own->used_peers,
                          .link = own->links[rank],
                          .mutex = PTHREAD_MUTEX_INITIALIZER,
                          .latest.range = {.base = card->base, .size = card->size},
                          .directory =
                              own->dynamic ? card->control + offsetof(struct control, summary) : 0,
                          .cache = EMPTY_KEY_CACHE};
    if (card->key_size && !fabric_unpack(peer->link, own->keys + (size_t)rank * own->key_stride,
                                         card->base, &peer->latest.key)) {
        free(peer);
        return NULL;
    }
    own->peers[rank] = peer;
    __atomic_store_n(&own->used_peers, peer, __ATOMIC_RELEASE);
    return peer;
}

void own_drop_peers(struct own_window *own)
{
    while (own->used_peers) {
        struct peer *peer = own->used_peers;
        own->used_peers = peer->next;
        if (!peer->directory)
            own_release_key(peer->latest.key);
        key_cache_clear(&peer->cache, own_release_key);
        free(peer);
    }
}

/* It needs no mutex: a thread that stores an older count only causes one flush too many. */
int own_flush_peer(struct peer *peer)
{
    uint64_t transfers = __atomic_load_n(&peer->transfers, __ATOMIC_ACQUIRE);
    if (transfers == __atomic_load_n(&peer->flushed, __ATOMIC_ACQUIRE))
        return MPI_SUCCESS;
    int status = fabric_flush(peer->link);
    if (status == MPI_SUCCESS)
        __atomic_store_n(&peer->flushed, transfers, __ATOMIC_RELEASE);
    return status;
}

int own_flush_peers(struct own_window *own)
{
    int status = MPI_SUCCESS;
    for (struct peer *peer = __atomic_load_n(&own->used_peers, __ATOMIC_ACQUIRE);
         peer && status == MPI_SUCCESS; peer = peer->next)
        status = own_flush_peer(peer);
    return status;
}
