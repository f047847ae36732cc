/* The part of UCP that our windows use, behind types that need none of its headers. There is one
 * worker in a process, and any thread may call. Statuses are MPI error classes. */
#ifndef OSC_UCXFIX_OWN_FABRIC_H
#define OSC_UCXFIX_OWN_FABRIC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A build without UCX's headers defines none of these functions. Our windows then serve only
 * rma_single_process, which calls none of them. */
#ifdef HOTFIX_WITHOUT_UCX
#define FABRIC_IS_BUILT false
#define ON_UCP __attribute__((weak, visibility("hidden")))
#else
#define FABRIC_IS_BUILT true
#define ON_UCP
#endif

enum {
    LARGEST_KEY = 1024, /* packed */
    CACHE_LINE = 64
};

typedef struct link *fabric_link;
typedef struct ucp_mem *fabric_registration;

/* worker.c */

struct fabric_identity {
    uint64_t name; /* unique to this worker */
    const void *address;
    size_t address_size;
    bool has_devices; /* any of the program's buffers may be a GPU's, which only UCP can tell */
};

/* For each window. The first starts UCP, and Open MPI's progress drives it until the last left.
 * NULL on failure. */
ON_UCP const struct fabric_identity *fabric_join(void);
ON_UCP void fabric_leave(void);
ON_UCP void fabric_shut_down(void);

struct fabric_memory {
    void *base;
    fabric_registration registration;
    size_t key_size;
    char packed_key[LARGEST_KEY]; /* for peers to unpack */
};

/* With a NULL base it allocates, in a way that lets peers on this node map the memory. */
ON_UCP bool fabric_register(void *base, size_t size, struct fabric_memory *memory);
ON_UCP void fabric_deregister(fabric_registration registration);

/* slab.c. Blocks that peers reach by their address alone. NULL on failure. */
ON_UCP void *fabric_allocate(size_t size);
ON_UCP void fabric_deallocate(void *block, size_t size);

/* links.c. Windows share links, which connect at their first use and last until the shutdown. The
 * first gives NULL for a worker that is not known yet, and the second without memory. */
ON_UCP fabric_link fabric_find_link(uint64_t name);
ON_UCP fabric_link fabric_add_link(uint64_t name, const void *address, size_t size);

struct fabric_key {
    struct ucp_rkey *handle;
    bool is_mapped; /* UCP reaches the memory with plain loads and stores */
};

/* `base` is the peer's address of the memory. */
ON_UCP bool fabric_unpack(fabric_link link, const void *packed_key, uint64_t base,
                          struct fabric_key *key);
ON_UCP void fabric_release_key(struct fabric_key key);

struct remote {
    fabric_link link;
    struct fabric_key key;
    uint64_t address;
};

/* Fills in the key, which is not to be released, of a block that the peer has allocated. */
ON_UCP int fabric_locate(struct remote *block);

/* From such a block. It has ended when it returns. */
ON_UCP int fabric_read(fabric_link link, uint64_t address, void *to, size_t size);

/* traffic.c */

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

/* Starts a put or a get. `tally` may be NULL. */
ON_UCP int fabric_start(const struct remote *at, bool is_put, void *local, size_t size,
                        struct tally *tally);

/* Completes at the peer the puts and gets that were started on `link`. */
ON_UCP int fabric_flush(fabric_link link);

/* The same, and the atomics that fetched nothing too. */
ON_UCP int fabric_drain(fabric_link link);

enum fabric_atomic {
    FABRIC_ADD,
    FABRIC_SWAP,
    FABRIC_COMPARE_AND_SWAP /* `operand` is what to compare with, and `value` what to store */
};

/* On 4 or 8 aligned bytes. `value` gets the old contents, and may be NULL for an addition. */
ON_UCP int fabric_atomic(const struct remote *at, enum fabric_atomic action, size_t size,
                         const void *operand, void *value);

/* Whether an atomic on the program's memory there is safe, and faster than a get and a put. */
ON_UCP bool fabric_prefers_atomic(const struct remote *at);

#endif
