/* What the files of the fabric share. */
#ifndef OSC_UCXFIX_OWN_WORKER_H
#define OSC_UCXFIX_OWN_WORKER_H

#include "osc_ucxfix/lib/mutex.h"
#include "osc_ucxfix/lib/own_window/mailbox.h"
#include "osc_ucxfix/lib/own_window/ucp_library.h"

enum {
    FIRST_CHUNK = 256 * 1024,
    MOST_CHUNKS = 24 /* each is at least twice the last */
};

/* A piece of a process's slab. Once listed, it stays as it is until the shutdown. */
struct chunk {
    uint64_t base, size, key_size;
    char packed_key[LARGEST_KEY];
};

/* The start of the first chunk. */
struct root {
    struct mailbox mailbox;
    struct chunk chunks[MOST_CHUNKS];
};

/* How peers reach a process. UCP's address and the first chunk's key follow. */
struct address {
    uint64_t root;
    uint32_t key_offset, has_devices;
};

struct worker {
    pthread_mutex_t lock; /* around every call of UCP, and never held across opal_progress */
    ucp_context_h context;
    ucp_worker_h handle;
    struct root *root;
    struct fabric_identity identity;
};

extern struct worker worker;

struct link {
    ucp_ep_h endpoint;         /* NULL until it is first used */
    uint64_t started, flushed; /* counts of the operations that a flush must complete */
    bool has_silent_atomics, is_self;
    bool host_only; /* neither end has devices */
    struct errand errand;
    int known_chunks;
    struct reach *chunks;
    struct address address[];
};

/* With the lock held. Returns the number of events. */
static inline unsigned worker_poll(void)
{
    return mailbox_serve(&worker.root->mailbox) + ucp.worker_progress(worker.handle);
}

/* slab.c. NULL on failure. */
struct root *slab_open(void);
void slab_close(void);

/* links.c */
void links_forget(void);

/* traffic.c. A get that has ended when it returns. */
int traffic_fetch(const struct remote *from, void *to, size_t size);

#endif
