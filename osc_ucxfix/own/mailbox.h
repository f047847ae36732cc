/* A shortcut for small operations on a process on the same node whose memory cannot be mapped.
 * UCX would use a system call, or a message and its acknowledgement. If that process is waiting in
 * MPI, it is faster to ask it to do the work. A request that it has not taken can be withdrawn,
 * so nothing comes to depend on its progress.
 *
 * All of these need the worker's lock. */
#ifndef OSC_UCXFIX_OWN_MAILBOX_H
#define OSC_UCXFIX_OWN_MAILBOX_H

#include "osc_ucxfix/own/fabric.h"

enum {
    MAILBOX_BYTES = 1008
};

enum errand_kind {
    ERRAND_PUT,
    ERRAND_GET,
    ERRAND_UPDATE /* its data is a struct update */
};

/* The arguments of fabric_atomic, each in the first `width` bytes of its field. */
struct update {
    uint64_t operand, value;
    enum fabric_atomic action;
    uint32_t width;
};

/* One for each process, in memory that its neighbours map. Zeroed, it is empty. */
struct mailbox {
    uint32_t state;
    uint16_t size;
    uint16_t kind;
    uint64_t address;
    union {
        char data[MAILBOX_BYTES];
        struct update update;
    };
};

/* What an origin knows of one neighbour's mailbox. */
struct errand {
    struct mailbox *mailbox; /* NULL if it is not mapped */
    bool pending;
    enum errand_kind kind;
    struct remote remote;
    void *local;
    size_t size;
    unsigned rest, last_rest; /* operations that leave the mailbox alone, since it did not answer */
};

/* False if the operation must go another way. */
bool errand_post(struct errand *errand, const struct remote *remote, enum errand_kind kind,
                 void *local, size_t size);

/* Ends a pending errand. False if it was withdrawn, and the caller must take the other way. It
 * serves `ours` meanwhile, since the neighbour may be waiting for us in turn. */
bool errand_await(struct errand *errand, struct mailbox *ours);

/* The owner's side. Returns whether there was something to do. */
bool mailbox_serve(struct mailbox *mailbox);

#endif
