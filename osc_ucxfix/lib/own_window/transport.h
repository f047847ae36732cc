/* SPDX-License-Identifier: BSD-3-Clause */
/* The part of UCP that our windows use, behind types that need none of its headers. A process has
 * one worker, and any thread may call. Statuses are MPI error classes. */
#ifndef OSC_UCXFIX_OWN_TRANSPORT_H
#define OSC_UCXFIX_OWN_TRANSPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A build without UCX's headers defines none of these functions, and calls none. */
#ifdef HOTFIX_WITHOUT_UCX
#define ON_UCP __attribute__((weak, visibility("hidden")))
#else
#define ON_UCP
#endif

enum {
    LARGEST_KEY = 1024, /* packed */
    CACHE_LINE = 64
};

struct identity {
    uint64_t name; /* unique to this worker */
    const void *address;
    size_t address_size;
    bool has_devices; /* any of the program's buffers may be a GPU's, which only UCP can tell */
};

struct registration {
    void *base;
    size_t size, key_size;
    struct ucp_mem *handle;
    char packed_key[LARGEST_KEY]; /* for peers to unpack */
};

struct remote_key {
    struct ucp_rkey *handle;
    char *mapped; /* where the memory starts in this process, or NULL */
};

struct remote {
    struct link *link;
    struct remote_key key;
    uint64_t address;
};

/* A put to `address`, on condition that the peer's word at `counter` equals `count`. */
struct checked_put {
    uint64_t address, counter, count;
};

/* Counts the transfers that are not yet locally complete. */
struct tally {
    int pending, status;
    void (*on_zero)(struct tally *tally);
};

static inline void tally_drop(struct tally *tally)
{
    if (__atomic_sub_fetch(&tally->pending, 1, __ATOMIC_ACQ_REL) == 0)
        tally->on_zero(tally);
}

/* worker.c. Each window joins. The first starts UCP, and Open MPI's progress drives it until the
 * last has left. NULL on failure. */
ON_UCP const struct identity *worker_join(void);
ON_UCP void worker_leave(void);
ON_UCP void worker_shut_down(void);

/* Give the base and size. With a NULL base it allocates memory that this node's peers can map. */
ON_UCP bool worker_register(struct registration *memory);
ON_UCP void worker_deregister(struct ucp_mem *handle);

/* slab.c. Blocks that peers reach by their address alone. NULL on failure. */
ON_UCP void *slab_allocate(size_t size);
ON_UCP void slab_free(void *block, size_t size);

/* links.c. Windows share links, which connect at their first use and last until the shutdown. NULL
 * if memory is short, or if the worker is new to us and `address` is NULL. */
ON_UCP struct link *link_to(uint64_t name, const void *address, size_t size);

/* `base` is the peer's address of the memory. */
ON_UCP bool link_unpack(struct link *link, const void *packed_key, uint64_t base,
                        struct remote_key *key);
ON_UCP void link_release_key(struct remote_key key);

/* For a block of the peer's slab: fills in its key, which is not to be released. */
ON_UCP int link_locate(struct remote *block);
ON_UCP int link_read(struct link *link, uint64_t address, void *to, size_t size);

/* traffic.c. Starts a put or a get. `tally` may be NULL. */
ON_UCP int link_start(const struct remote *at, bool is_put, void *local, size_t size,
                      struct tally *tally);

/* Completes a put or a get through the peer's mailbox, or returns false and has done nothing. */
ON_UCP bool link_try_mailbox(const struct remote *at, bool is_put, void *local, size_t size);

/* Completes at the peer all that was started on the link. */
ON_UCP int link_flush(struct link *link);

/* On an aligned word: adds `operand`, or stores `*value` if the word equals `operand`. `*value`
 * gets the old contents. An addition may give NULL for it, and is then complete only after a flush.
 */
ON_UCP int link_atomic(const struct remote *at, bool adds, uint64_t operand, uint64_t *value);

/* checked_put.c. The second completes the put, or returns false and has stored nothing. */
ON_UCP bool link_takes_checked_puts(const struct link *link);
ON_UCP bool link_try_checked_put(struct link *link, const struct checked_put *put, const void *data,
                                 size_t size);

#endif
