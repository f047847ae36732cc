/* Windows of our own on UCP, for what stock's tables cannot do: osc/ucx's dynamic windows, its
 * windows over several jobs, and windows of one process where no component offers any.
 *
 * Those last have no fabric and no links, and copy with Open MPI's own routine. */
#ifndef OSC_UCXFIX_OWN_OWN_H
#define OSC_UCXFIX_OWN_OWN_H

#include "osc_ucxfix/lib/mutex.h"
#include "osc_ucxfix/lib/operation.h"
#include "osc_ucxfix/lib/own_window/directory.h"
#include "osc_ucxfix/lib/own_window/key_cache.h"
#include "osc_ucxfix/lib/window.h"

/* What a rank tells the others at creation. */
struct card {
    uint64_t worker, control;
    uint64_t base, size; /* of fixed memory */
    uint32_t unit, address_size, key_size, ready;
};

/* The target of operations, made at the first. */
struct peer {
    struct peer *next;
    fabric_link link;
    uint64_t transfers, flushed; /* counts */

    pthread_mutex_t mutex; /* held through an operation, for the rest */
    struct cached_region latest;
    uint64_t directory; /* the address of its summary, or 0 if `latest` is all its memory */
    struct summary summary;
    struct key_cache cache;
    uint64_t detaches; /* before the cache was filled */
};

/* Our access to a rank. */
enum access {
    ACCESS_STARTED = 1,
    ACCESS_SHARED = 2,
    ACCESS_EXCLUSIVE = 4,
    ACCESS_UNCHECKED = 8 /* a lock that was asserted, not taken */
};

enum {
    MOST_TABLES = 24
};

struct shared_memory;

struct own_window {
    ompi_osc_base_module_t module;
    pthread_mutex_t mutex; /* never held during a wait for another process */
    ompi_communicator_t *comm;
    int rank, ranks;
    const struct fabric_identity *fabric; /* or NULL */
    struct control *control;

    bool dynamic;
    struct range_map regions, empty_regions;
    void *tables[MOST_TABLES]; /* by size. A peer may still be reading one that is outgrown. */

    void *allocated;
    struct shared_memory *shared;
    fabric_registration registration; /* of fixed memory */
    char *keys;                       /* of all ranks' fixed memory */
    size_t key_stride;

    struct card *cards; /* by rank, as are the next two */
    fabric_link *links;
    struct peer **peers, *used_peers;

    uint8_t *access;    /* by rank */
    uint8_t locked_all; /* the access that MPI_Win_lock_all gave, or 0 */
    bool fenced;
    int locks;
    unsigned polls;
    int *started, started_count; /* NULL outside an access epoch */
    MPI_Request *exposure;       /* NULL outside an exposure epoch */
    int exposure_count;
};

static inline struct own_window *own_of(const ompi_win_t *win)
{
    return (struct own_window *)win->w_osc_module;
}

/* A program that polls with calls which never wait may be waiting for a peer that needs our
 * progress. Threads may lose a count, which only delays it. */
static inline void own_keep_moving(struct own_window *own)
{
    enum {
        POLLS_PER_PROGRESS = 32
    };
    unsigned polls = __atomic_load_n(&own->polls, __ATOMIC_RELAXED) + 1;
    __atomic_store_n(&own->polls, polls, __ATOMIC_RELAXED);
    if (polls % POLLS_PER_PROGRESS == 0)
        opal_progress();
}

/* Collective: whether it holds on all ranks. */
bool own_agree(ompi_communicator_t *comm, bool holds);

/* shared.c. The first is collective, and returns this rank's part, or NULL. */
void *own_share(struct own_window *own, const struct creation *new);
void own_unshare(struct own_window *own);
int own_shared_query(ompi_win_t *win, int rank, size_t *size, int *unit, void *base);

/* regions.c */
int own_attach(ompi_win_t *win, void *base, size_t size);
int own_detach(ompi_win_t *win, const void *base);
void own_drop_regions(struct own_window *own);

/* peers.c. Memory that peers can reach by its address. NULL on failure. */
void *own_allocate(const struct own_window *own, size_t size);
void own_deallocate(const struct own_window *own, void *block, size_t size);

/* On a word of a rank's control block. As for fabric_atomic. */
int own_control_atomic(const struct own_window *own, int rank, size_t offset,
                       enum fabric_atomic action, uint64_t operand, uint64_t *value);

/* With the window's mutex held. NULL if it cannot be reached. */
struct peer *own_meet_peer(struct own_window *own, int rank);
void own_drop_peers(struct own_window *own);
int own_flush_peer(struct peer *peer);
int own_flush_peers(struct own_window *own);

static inline void own_release_key(struct fabric_key key)
{
    if (key.handle)
        fabric_release_key(key);
}

/* lookup.c. Once for each operation: drops the cached keys if the peer has detached anything. */
int own_refresh_cache(struct peer *peer);

/* Leaves the region that holds `address` in peer->latest, or gives MPI_ERR_RMA_RANGE. */
int own_find_region(struct peer *peer, uint64_t address);

static inline int own_locate(struct peer *peer, uint64_t address)
{
    return range_holds(&peer->latest.range, address) ? MPI_SUCCESS : own_find_region(peer, address);
}

/* transfer.c. Buffers are at absolute addresses here. */
struct transfer {
    enum operation_kind direction; /* PUT or GET */
    struct buffer local, remote;
    size_t bytes;
    struct tally *tally; /* or NULL */
};

/* Starts it, and moves nothing unless all of it is attached. */
int own_transfer(struct peer *peer, const struct transfer *transfer);
int own_check_attached(struct peer *peer, const struct buffer *remote, size_t bytes);

/* A place in a buffer's data. */
struct walk {
    intptr_t address;
    struct blocks blocks;
};

/* Close its blocks whether or not this succeeds. */
static inline int walk_open(struct walk *walk, const struct buffer *buffer)
{
    walk->address = buffer->address;
    return blocks_open(&walk->blocks, buffer);
}

static inline uint64_t walk_place(const struct walk *walk)
{
    return (uint64_t)(walk->address + walk->blocks.offset);
}

/* Starts moving the next `bytes` of both buffers. */
int own_move_blocks(struct peer *peer, enum operation_kind direction, struct walk *local,
                    struct walk *remote, size_t bytes, struct tally *tally);

/* dispatch.c */
int own_perform(struct window *window, const struct operation *operation);

/* accumulate.c. Complete at both ends when it returns. */
int own_accumulate(struct own_window *own, struct peer *peer, const struct operation *operation,
                   const struct buffer *target);

/* passive.c and active.c fill in their part of a module. */
void own_offer_passive_target(ompi_osc_base_module_t *module);
void own_offer_active_target(ompi_osc_base_module_t *module);

#endif
