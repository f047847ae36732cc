/* SPDX-License-Identifier: BSD-3-Clause */
/* The state of our operations on each rank that we use. */
#include "osc_ucxfix/lib/own_window/own.h"

#include <stdlib.h>

struct peer *own_meet_peer(struct own_window *own, int rank)
{
    struct member *member = &own->members[rank];
    struct peer *peer = malloc(sizeof *peer);
    if (!peer)
        return NULL;
    *peer = (struct peer){.next = own->peers,
                          .link = member->link,
                          .mutex = PTHREAD_MUTEX_INITIALIZER,
                          .summary_address = member->control + offsetof(struct control, summary),
                          .cache = EMPTY_KEY_CACHE};
    const void *entry = member->size ? own->entries + rank * own->entry_stride : NULL;
    if (entry && own_cache_region(peer, entry) != MPI_SUCCESS) {
        free(peer);
        return NULL;
    }
    __atomic_store_n(&own->peers, peer, __ATOMIC_RELEASE);
    return member->peer = peer;
}

void own_drop_peers(struct own_window *own)
{
    for (struct peer *peer; (peer = own->peers);) {
        own->peers = peer->next;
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
    int status = link_flush(peer->link);
    if (status == MPI_SUCCESS)
        __atomic_store_n(&peer->flushed, transfers, __ATOMIC_RELEASE);
    return status;
}

int own_flush_peers(struct own_window *own)
{
    int status = MPI_SUCCESS;
    for (struct peer *peer = __atomic_load_n(&own->peers, __ATOMIC_ACQUIRE);
         peer && status == MPI_SUCCESS; peer = peer->next)
        status = own_flush_peer(peer);
    return status;
}
