/* A shortcut for small puts and gets on a process on the same node whose memory cannot be mapped.
 * UCX would use a system call, or a message and its acknowledgement. If that process is waiting in
 * MPI, it is faster to ask it to do the work. A request that it has not taken can be withdrawn,
 * so nothing comes to depend on its progress.
 *
 * Both ends copy with the processor, so it is used only where neither end's UCP has devices.
 * All of these need the worker's lock. */
#ifndef OSC_UCXFIX_OWN_MAILBOX_H
#define OSC_UCXFIX_OWN_MAILBOX_H

#include "osc_ucxfix/lib/own_window/fabric.h"

enum {
    MAILBOX_BYTES = 1008
};

/* One for each process, in memory that its neighbours map. Zeroed, it is empty. */
struct mailbox {
    uint32_t state;
    uint16_t size;
    bool is_put;
    uint64_t address;
    char data[MAILBOX_BYTES];
};

/* What an origin knows of one neighbour's mailbox. */
struct errand {
    struct mailbox *mailbox; /* NULL if it is not to be used */
    bool pending, is_put;
    struct remote remote;
    void *local;
    size_t size;
    unsigned rest, last_rest; /* operations that leave the mailbox alone, since it did not answer */
};

/* False if the operation must go another way. */
bool errand_post(struct errand *errand, const struct remote *remote, bool is_put, void *local,
                 size_t size);

/* Ends a pending errand. False if it was withdrawn, and the caller must take the other way. It
 * serves `ours` meanwhile, since the neighbour may be waiting for us in turn. */
bool errand_await(struct errand *errand, struct mailbox *ours);

/* The owner's side. Returns whether there was something to do. */
bool mailbox_serve(struct mailbox *mailbox);

#endif
