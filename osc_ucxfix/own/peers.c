/* The ranks that a window has used, and their control blocks. */
#include "osc_ucxfix/own/own.h"

#include <stdlib.h>

static bool connect_to(struct peer *peer, const char *address)
{
    peer->control.address = peer->card.control;
    peer->control.link = fabric_connect(address, peer->card.address_size);
    if (!peer->control.link)
        return false;
    peer->control.key = fabric_unpack(peer->control.link, address + peer->card.address_size);
    if (!peer->control.key)
        return false;
    peer->mapped_control = fabric_mapping(peer->control.key, peer->control.address);
    return true;
}

struct peer *own_meet_peer(struct own_window *own, int rank)
{
    const char *card = own->cards + (size_t)rank * own->card_size;
    struct peer *peer = malloc(sizeof *peer);
    if (!peer)
        return NULL;
    *peer = (struct peer){.next = own->used_peers, .rank = rank, .cache = EMPTY_KEY_CACHE};
    memcpy(&peer->card, card, sizeof peer->card);
    if (own->on_fabric && !connect_to(peer, card + sizeof peer->card)) {
        free(peer);
        return NULL;
    }
    if (rank == own->rank)
        peer->mapped_control = own->control;
    own->used_peers = own->peers[rank] = peer;
    return peer;
}

void own_drop_peers(struct own_window *own)
{
    while (own->used_peers) {
        struct peer *peer = own->used_peers;
        own->used_peers = peer->next;
        own_drop_cache(peer);
        fabric_release_key(peer->table.key);
        fabric_release_key(peer->control.key);
        free(peer);
    }
}

int own_flush_peer(struct peer *peer)
{
    if (!peer || !peer->unflushed)
        return MPI_SUCCESS;
    int status = fabric_flush(peer->control.link);
    peer->unflushed = status != MPI_SUCCESS;
    return status;
}

int own_flush_peers(struct own_window *own)
{
    int status = MPI_SUCCESS;
    for (struct peer *peer = own->used_peers; peer && status == MPI_SUCCESS; peer = peer->next)
        status = own_flush_peer(peer);
    return status;
}

/* UCP does even this process's own atomics: a network card's are not atomic against a CPU's. */
int own_control_atomic(struct own_window *own, struct peer *peer, size_t offset,
                       enum fabric_atomic action, uint64_t operand, uint64_t *value)
{
    if (own->on_fabric) {
        struct remote word = control_field(peer, offset);
        peer->released |= !value;
        return fabric_atomic(&word, action, sizeof operand, &operand, value);
    }
    /* There is one process, whose threads hold the window's mutex. */
    uint64_t *word = (uint64_t *)((char *)own->control + offset), old = *word;
    if (action == FABRIC_ADD)
        *word += operand;
    else if (old == operand)
        *word = *value;
    if (value)
        *value = old;
    return MPI_SUCCESS;
}
