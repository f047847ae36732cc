/* SPDX-License-Identifier: BSD-3-Clause */
/* What the files of our windows share. A window without UCP has no worker and no links, and copies
 * with Open MPI's datatype engine. */
#ifndef OSC_UCXFIX_OWN_OWN_H
#define OSC_UCXFIX_OWN_OWN_H

#include "common/lib/assertion.h"
#include "osc_ucxfix/lib/mutex.h"
#include "osc_ucxfix/lib/operation.h"
#include "osc_ucxfix/lib/own_window/directory.h"
#include "osc_ucxfix/lib/own_window/key_cache.h"
#include "osc_ucxfix/lib/window.h"

/* The target of operations, made at the first. */
struct peer {
    struct peer *next;
    struct link *link;
    uint64_t transfers, flushed; /* counts */

    pthread_mutex_t mutex; /* held through an operation, for the rest */
    struct cached_region latest;
    uint64_t summary_address;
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

/* A rank of a window. It sends the first part to the others at creation, with the rest blank. */
struct member {
    uint64_t worker, control;
    uint64_t base, size, shared_offset; /* of its memory, unless the window is dynamic */
    uint64_t unit;

    struct link *link;
    struct peer *peer;
    unsigned access;
};

enum {
    MOST_TABLES = 24
};

struct own_window {
    ompi_osc_base_module_t module;
    pthread_mutex_t mutex; /* never held during a wait for another process */
    ompi_communicator_t *comm;
    int rank, ranks, flavor;
    const struct identity *worker; /* or NULL */
    struct member *members;
    struct peer *peers;
    char *entries; /* by rank: its one region, unless the window is dynamic */
    uint64_t entry_stride;

    struct control *control;
    struct range_map regions, empty_regions; /* the other flavors attach their memory as one */
    void *tables[MOST_TABLES];               /* by size */
    char *memory;                            /* that we allocated, or mapped for all ranks */
    size_t mapped_size;

    unsigned locked_all; /* the access that MPI_Win_lock_all gave, or 0 */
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

static inline int first_error(int first, int second)
{
    return first != MPI_SUCCESS ? first : second;
}

/* A program that polls with calls which never wait may be waiting for a peer that needs our
 * progress. Threads may lose a count, which only delays it. */
static inline void own_keep_moving(struct own_window *own)
{
    const unsigned polls_per_progress = 32;
    unsigned polls = __atomic_load_n(&own->polls, __ATOMIC_RELAXED) + 1;
    __atomic_store_n(&own->polls, polls, __ATOMIC_RELAXED);
    if (polls % polls_per_progress == 0)
        opal_progress();
}

/* shared.c. The first is collective, and returns this rank's part, or NULL. */
void *own_share(struct own_window *own, size_t size);
int own_shared_query(ompi_win_t *win, int rank, size_t *size, hotfix_unit_t *unit, void *base);

/* regions.c. The first gives memory that peers can reach by its address, or NULL. */
void *own_allocate(const struct own_window *own, size_t size);
void own_deallocate(const struct own_window *own, void *block, size_t size);
int own_add_region(struct own_window *own, void *base, size_t size);
int own_attach(ompi_win_t *win, void *base, size_t size);
int own_detach(ompi_win_t *win, const void *base);
void own_drop_regions(struct own_window *own);

/* peers.c. Call the first with the window's mutex held. It gives NULL if memory is short. */
struct peer *own_meet_peer(struct own_window *own, int rank);
void own_drop_peers(struct own_window *own);
int own_flush_peer(struct peer *peer);
int own_flush_peers(struct own_window *own);

/* lookup.c. Each operation on a dynamic window starts by dropping keys that may be stale. */
int own_refresh_cache(struct peer *peer);
void own_release_key(struct remote_key key);

/* These leave their region in peer->latest. An address in none gives MPI_ERR_RMA_RANGE. */
int own_cache_region(struct peer *peer, const struct entry *entry);
int own_find_region(struct peer *peer, uint64_t address);

static inline int own_locate(struct peer *peer, uint64_t address)
{
    return range_holds(&peer->latest.range, address) ? MPI_SUCCESS : own_find_region(peer, address);
}

/* transfer.c. Buffers are at absolute addresses here. */
struct transfer {
    bool is_put;
    struct buffer local, remote;
    size_t bytes;
    struct tally *tally; /* or NULL */
};

/* Starts it, and moves nothing unless all of it is attached. */
int own_transfer(struct peer *peer, const struct transfer *transfer);
int own_check_attached(struct peer *peer, const struct buffer *remote, size_t bytes);

/* Completes a put to a cached region and checks the cache in one step, or returns false. */
bool own_try_checked_put(struct peer *peer, const struct buffer *local,
                         const struct buffer *remote);

/* Starts it from where the two walks over its buffers stand, and advances them. */
int own_move_blocks(struct peer *peer, const struct transfer *transfer, struct blocks *local,
                    struct blocks *remote);

/* dispatch.c */
int own_perform(struct window *window, const struct operation *operation);

/* accumulate.c. It is complete at both ends when it returns. */
int own_accumulate(struct own_window *own, struct peer *peer, const struct operation *operation,
                   const struct buffer *target);

/* passive.c. `lock` is the offset of one in struct control. */
int own_acquire(const struct own_window *own, int rank, size_t lock, unsigned access);
int own_release(const struct own_window *own, int rank, size_t lock, unsigned access);

/* passive.c and active.c fill in their part of a module. */
void own_offer_passive_target(ompi_osc_base_module_t *module);
void own_offer_active_target(ompi_osc_base_module_t *module);

#endif
