/* Windows of our own on UCP, for what stock's tables cannot do: osc/ucx's dynamic windows, its
 * windows over several jobs, and windows of one process where no component offers any.
 *
 * A window of fixed memory is a dynamic one with a single region. */
#ifndef OSC_UCXFIX_OWN_OWN_H
#define OSC_UCXFIX_OWN_OWN_H

#include "osc_ucxfix/mutex.h"
#include "osc_ucxfix/operation.h"
#include "osc_ucxfix/own/directory.h"
#include "osc_ucxfix/own/key_cache.h"
#include "osc_ucxfix/selection.h"

/* What a rank tells the others at creation. Its worker's address and its control key follow. */
struct card {
    uint64_t control, base;
    uint32_t unit, address_size;
};

/* Made when a rank is first used. */
struct peer {
    struct peer *next;
    int rank;
    struct card card;
    struct remote control;
    const struct control *mapped_control; /* or NULL */
    bool unflushed;                       /* transfers may be under way */
    bool released;   /* so may the release of a lock, for which only freeing waits */
    bool being_told; /* of a detach */
    int shares;      /* of its lock, taken on behalf of MPI_Win_lock_all */

    struct remote table;
    const char *mapped_table; /* or NULL */
    uint32_t table_stride, table_capacity;

    struct key_cache cache;
    struct cached_region latest;
    uint64_t detaches, lease_end;
};

/* Our access to a rank. */
enum access {
    ACCESS_STARTED = 1,
    ACCESS_SHARED = 2,
    ACCESS_EXCLUSIVE = 4,
    ACCESS_UNCHECKED = 8 /* a lock that was asserted, not taken */
};

struct table_memory;
struct shared_memory;

struct own_window {
    ompi_osc_base_module_t module;
    pthread_mutex_t mutex; /* held through a call, but not while it waits for a peer's call */
    ompi_communicator_t *comm;
    int rank, ranks;
    bool dynamic, on_fabric;
    void *allocated;
    struct shared_memory *shared;

    struct fabric_memory control_memory;
    struct control *control;
    struct range_map regions, empty_regions;
    struct table_memory *tables;

    char *cards;
    size_t card_size;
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

/* creation.c. Collective, and succeeds on all ranks or on none. */
int own_create(struct window *window, const struct creation *new);

/* Collective: whether all ranks are ready. Each gets the largest `size`. */
bool own_agree(ompi_communicator_t *comm, bool ready, size_t *size);

/* shared.c. The first is collective, and returns this rank's part, or NULL. */
void *own_share(struct own_window *own, const struct creation *new);
void own_unshare(struct own_window *own);
int own_shared_query(ompi_win_t *win, int rank, size_t *size, int *unit, void *base);

/* regions.c */
int own_attach(ompi_win_t *win, void *base, size_t size);
int own_detach(ompi_win_t *win, const void *base);
int own_add_region(struct own_window *own, uint64_t base, uint64_t size);
void own_drop_regions(struct own_window *own);

/* Zeroed memory for peers to read. */
bool own_allocate(const struct own_window *own, size_t size, struct fabric_memory *memory);
void own_deallocate(struct fabric_memory *memory);

/* peers.c */
struct peer *own_meet_peer(struct own_window *own, int rank);
void own_drop_peers(struct own_window *own);
int own_flush_peer(struct peer *peer);
int own_flush_peers(struct own_window *own);

/* NULL if it cannot be reached. */
static inline struct peer *own_peer(struct own_window *own, int rank)
{
    return own->peers[rank] ? own->peers[rank] : own_meet_peer(own, rank);
}

static inline struct remote control_field(const struct peer *peer, size_t offset)
{
    return (struct remote){peer->control.link, peer->control.key, peer->control.address + offset};
}

/* On a word of the peer's control block. As for fabric_atomic. */
int own_control_atomic(struct own_window *own, struct peer *peer, size_t offset,
                       enum fabric_atomic action, uint64_t operand, uint64_t *value);

/* lookup.c. Once for each operation: drops the cached keys if the peer has detached anything. */
int own_refresh_cache(struct own_window *own, struct peer *peer);
void own_drop_cache(struct peer *peer);

/* Leaves the region that holds `address` in peer->latest, or gives MPI_ERR_RMA_RANGE. */
int own_find_region(struct own_window *own, struct peer *peer, uint64_t address);

static inline int own_locate(struct own_window *own, struct peer *peer, uint64_t address)
{
    return range_holds(&peer->latest.range, address) ? MPI_SUCCESS
                                                     : own_find_region(own, peer, address);
}

/* transfer.c */
struct transfer {
    enum operation_kind direction; /* PUT or GET */
    struct buffer local, remote;   /* at absolute addresses */
    size_t bytes;
    struct tally *tally; /* or NULL */
};

/* Starts it, and moves nothing unless all of it is attached. */
int own_transfer(struct own_window *own, struct peer *peer, const struct transfer *transfer);
int own_perform(struct window *window, const struct operation *operation);

/* accumulate.c. Complete at both ends when it returns. */
int own_accumulate(struct own_window *own, struct peer *peer, const struct operation *operation,
                   const struct buffer *target);

/* passive.c. Under MPI_Win_lock_all, takes the peer's lock before it is first accessed. It lets go
 * of the window's mutex while it waits. */
int own_lock_for_access(struct own_window *own, struct peer *peer);

/* passive.c and active.c fill in their part of a module. */
void own_offer_passive_target(ompi_osc_base_module_t *module);
void own_offer_active_target(ompi_osc_base_module_t *module);

#endif
