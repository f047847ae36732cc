/* SPDX-License-Identifier: BSD-3-Clause */
#include "osc_ucxfix/lib/own_window/mailbox.h"

#include "common/host/osc_ops.h"
#include "common/lib/clock.h"

#include <sched.h>
#include <sys/param.h>

enum state {
    EMPTY,
    FILLING,
    POSTED, /* the owner and the origin race to leave this state */
    TAKEN,
    ANSWERED,
    FAILED
};

enum {
    PATIENCE = 3000, /* nanoseconds: about what the other way costs at worst */
    POLLS_PER_CLOCK = 32,
    LONGEST_BACKOFF = 255
};

static enum state state_of(const struct mailbox *mailbox)
{
    return __atomic_load_n(&mailbox->state, __ATOMIC_ACQUIRE);
}

static void enter(struct mailbox *mailbox, enum state state)
{
    __atomic_store_n(&mailbox->state, state, __ATOMIC_RELEASE);
}

static bool change(struct mailbox *mailbox, uint32_t from, enum state to)
{
    return __atomic_compare_exchange_n(&mailbox->state, &from, to, false, __ATOMIC_ACQ_REL,
                                       __ATOMIC_RELAXED);
}

/* ANSWERED, FAILED, or FILLING if we took it back. A prompt answer needs no clock. */
static enum state await_answer(struct mailbox *mailbox, struct mailbox *ours)
{
    uint64_t deadline = 0;
    for (unsigned polls = 1;; polls++) {
        enum state state = state_of(mailbox);
        if (state == ANSWERED || state == FAILED)
            return state;
        mailbox_serve(ours);
        if (polls % POLLS_PER_CLOCK != 0)
            continue;
        uint64_t now = nanoseconds_now();
        deadline = deadline ? deadline : now + PATIENCE;
        if (now < deadline)
            continue;
        if (change(mailbox, POSTED, FILLING))
            return FILLING;
        sched_yield(); /* the owner has taken it, and may have lost its processor to us */
    }
}

bool mailbox_transfer(struct mailbox *theirs, struct mailbox *ours, struct backoff *backoff,
                      bool is_put, uint64_t address, void *local, size_t size)
{
    if (backoff->left > 0) {
        backoff->left--;
        return false;
    }
    if (size > MAILBOX_BYTES || !change(theirs, EMPTY, FILLING))
        return false;
    theirs->size = (uint16_t)size;
    theirs->is_put = is_put;
    theirs->address = address;
    bool done = !is_put || copy_bytes(theirs->data, local, size) == OMPI_SUCCESS;
    if (done) {
        enter(theirs, POSTED);
        done = await_answer(theirs, ours) == ANSWERED &&
               (is_put || copy_bytes(local, theirs->data, size) == OMPI_SUCCESS);
    }
    enter(theirs, EMPTY);
    backoff->left = backoff->last = done ? 0 : MIN(2 * backoff->last + 1, LONGEST_BACKOFF);
    return done;
}

bool mailbox_serve(struct mailbox *mailbox)
{
    if (state_of(mailbox) != POSTED || !change(mailbox, POSTED, TAKEN))
        return false;
    void *memory = (void *)mailbox->address;
    int status = mailbox->is_put ? copy_bytes(memory, mailbox->data, mailbox->size)
                                 : copy_bytes(mailbox->data, memory, mailbox->size);
    enter(mailbox, status == OMPI_SUCCESS ? ANSWERED : FAILED);
    return true;
}
