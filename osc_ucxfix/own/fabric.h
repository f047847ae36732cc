/* The part of UCP that our windows use, behind types that need none of its headers. There is one
 * worker in a process, and any thread may call. Statuses are MPI error classes. */
#ifndef OSC_UCXFIX_OWN_FABRIC_H
#define OSC_UCXFIX_OWN_FABRIC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct link *fabric_link;
typedef struct ucp_rkey *fabric_key;
typedef struct ucp_mem *fabric_registration;

/* False in a build without UCX's headers, where fabric_join always fails. */
extern const bool fabric_is_built;

/* For each window. The first starts UCP, and Open MPI's progress drives it until the last left. */
bool fabric_join(void);
void fabric_leave(void);
void fabric_shut_down(void);

const void *fabric_address(size_t *size);

/* Windows share links, which last until the shutdown. NULL on failure. */
fabric_link fabric_connect(const void *peer, size_t size);

struct fabric_memory {
    void *base;
    fabric_registration registration;
    void *packed_key; /* for peers to unpack */
    size_t key_size;
};

/* With a NULL base it allocates, in a way that lets peers on this node map the memory. */
bool fabric_register(void *base, size_t size, struct fabric_memory *memory);
void fabric_release_packed_key(struct fabric_memory *memory);
void fabric_deregister(fabric_registration registration);

/* NULL on failure. */
fabric_key fabric_unpack(fabric_link link, const void *packed_key);
void fabric_release_key(fabric_key key);

/* Where the peer's address `at` is mapped in this process, or NULL. */
void *fabric_mapping(fabric_key key, uint64_t at);

struct remote {
    fabric_link link;
    fabric_key key;
    uint64_t address;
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

/* These only start the transfer. `tally` may be NULL. */
int fabric_put(const struct remote *to, const void *from, size_t size, struct tally *tally);
int fabric_get(const struct remote *from, void *to, size_t size, struct tally *tally);

/* Tries to start a transfer by asking a process on this node to copy. False if it did not. */
bool fabric_delegate(const struct remote *remote, bool is_put, void *local, size_t size);

/* A get that has ended when it returns. */
int fabric_read(const struct remote *from, void *to, size_t size);

enum fabric_atomic {
    FABRIC_ADD,
    FABRIC_SWAP,
    FABRIC_COMPARE_AND_SWAP /* `operand` is what to compare with, and `value` what to store */
};

/* On 4 or 8 aligned bytes. `value` gets the old contents. Without it, only a flush completes. */
int fabric_atomic(const struct remote *at, enum fabric_atomic action, size_t size,
                  const void *operand, void *value);

/* Tries to have a process on this node do the same, but not atomically. False if it did not. */
bool fabric_delegate_update(const struct remote *at, enum fabric_atomic action, size_t size,
                            const void *operand, void *value);

/* Completes at the peer all that was started on `link`. */
int fabric_flush(fabric_link link);

/* The same, but it fails when nanoseconds_now reaches `deadline`. */
int fabric_flush_until(fabric_link link, uint64_t deadline);

#endif
