/* SPDX-License-Identifier: BSD-3-Clause */
/* A shortcut for small puts and gets on a process on the same node whose memory cannot be mapped.
 * UCX would use a system call, or a message and its acknowledgement. If that process is waiting in
 * MPI, it is faster to ask it to do the work. A request that it does not take at once is withdrawn,
 * so nothing comes to depend on its progress.
 *
 * Both ends copy with the processor, so it is used only where neither end's UCP has devices. */
#ifndef OSC_UCXFIX_OWN_MAILBOX_H
#define OSC_UCXFIX_OWN_MAILBOX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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

/* The number of operations for which an origin leaves a mailbox alone that did not answer. */
struct backoff {
    unsigned left, last;
};

/* False if nothing was done. It serves `ours` meanwhile: the owner may be waiting for us in turn.
 */
bool mailbox_transfer(struct mailbox *theirs, struct mailbox *ours, struct backoff *backoff,
                      bool is_put, uint64_t address, void *local, size_t size);

/* The owner's side. Returns whether there was something to do. */
bool mailbox_serve(struct mailbox *mailbox);

#endif
