/* SPDX-License-Identifier: BSD-3-Clause */
/* What the files behind transport.h share. */
#ifndef OSC_UCXFIX_OWN_WORKER_H
#define OSC_UCXFIX_OWN_WORKER_H

#include "common/lib/assertion.h"
#include "osc_ucxfix/lib/mutex.h"
#include "osc_ucxfix/lib/own_window/mailbox.h"
#include "osc_ucxfix/lib/own_window/transport.h"

#include <ucp/api/ucp.h>

/* We take these from the libucp that osc/ucx has loaded. Linking it would install its signal
 * handlers and memory hooks at sites that have turned UCX off. All are in UCX 1.9 and later. */
#define UCP_FUNCTIONS(X)    \
    X(atomic_op_nbx)        \
    X(cleanup)              \
    X(config_read)          \
    X(config_release)       \
    X(context_query)        \
    X(ep_create)            \
    X(ep_flush_nbx)         \
    X(ep_print_info)        \
    X(ep_rkey_unpack)       \
    X(get_nbx)              \
    X(init_version)         \
    X(mem_map)              \
    X(mem_query)            \
    X(mem_unmap)            \
    X(put_nbx)              \
    X(request_check_status) \
    X(request_free)         \
    X(rkey_buffer_release)  \
    X(rkey_destroy)         \
    X(rkey_pack)            \
    X(rkey_ptr)             \
    X(worker_create)        \
    X(worker_destroy)       \
    X(worker_get_address)   \
    X(worker_progress)      \
    X(worker_release_address)

/* These came with UCX 1.10. Without them a process has no checked puts. */
#define UCP_MESSAGE_FUNCTIONS(X) \
    X(am_send_nbx)               \
    X(worker_set_am_recv_handler)

struct ucp_library {
#define FIELD(name) __typeof__(ucp_##name) *(name);
    UCP_FUNCTIONS(FIELD)
    UCP_MESSAGE_FUNCTIONS(FIELD)
#undef FIELD
};

extern struct ucp_library ucp;

enum {
    FIRST_CHUNK = 256 * 1024,
    POLLS_PER_PROGRESS = 128
};

/* The start of each chunk of a slab. Only the first chunk's mailbox is used. */
struct chunk_head {
    _Alignas(CACHE_LINE) struct mailbox mailbox;
    struct registration next; /* zeros until there is one, and then it stays as it is */
};

/* How peers reach a process. UCP's address and the first chunk's key follow. */
struct address {
    void *first_chunk;
    uint32_t key_offset;
    uint16_t has_devices, takes_checked_puts;
};

struct worker {
    pthread_mutex_t lock; /* around every call of UCP, and never held across opal_progress */
    ucp_context_h context;
    ucp_worker_h handle;
    struct registration first_chunk;
    struct identity identity;
};

extern struct worker worker;

/* A chunk of a peer's slab. */
struct known_chunk {
    struct known_chunk *next;
    uint64_t base, size;
    struct remote_key key;
};

struct link {
    ucp_ep_h endpoint; /* NULL until it is first used */
    bool is_self, may_use_mailbox, takes_checked_puts;
    struct backoff backoff;
    struct known_chunk *chunks;
    struct address address[];
};

/* Returns the number of events. */
static inline unsigned worker_poll(void)
{
    HOTFIX_ASSERT(!opal_using_threads() || pthread_mutex_trylock(&worker.lock) != 0);
    return mailbox_serve(worker.first_chunk.base) + ucp.worker_progress(worker.handle);
}

/* One turn of a wait. The peer may need this process's other traffic to move. */
static inline void worker_wait(unsigned polls)
{
    worker_poll();
    if (polls % POLLS_PER_PROGRESS != 0)
        return;
    mutex_leave(&worker.lock);
    opal_progress();
    mutex_enter(&worker.lock);
}

bool slab_open(void);
void slab_close(void);
void links_forget(void);
bool checked_puts_accept(void);
bool endpoint_is_tcp(ucp_ep_h endpoint);

/* A get that has ended when it returns. */
int link_fetch(const struct remote *from, void *to, size_t size);

#endif
