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
    LONGEST_REST = 255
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

bool errand_post(struct errand *errand, const struct remote *remote, bool is_put, void *local,
                 size_t size)
{
    struct mailbox *mailbox = errand->mailbox;
    if (!mailbox || errand->pending || size > MAILBOX_BYTES)
        return false;
    if (errand->rest > 0) {
        errand->rest--;
        return false;
    }
    if (!change(mailbox, EMPTY, FILLING))
        return false;
    mailbox->size = (uint16_t)size;
    mailbox->is_put = is_put;
    mailbox->address = remote->address;
    bool filled = !is_put || copy_bytes(mailbox->data, local, size) == OMPI_SUCCESS;
    enter(mailbox, filled ? POSTED : EMPTY);
    *errand = (struct errand){
        mailbox, filled, is_put, *remote, local, size, .last_rest = errand->last_rest};
    return filled;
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

bool errand_await(struct errand *errand, struct mailbox *ours)
{
    struct mailbox *mailbox = errand->mailbox;
    bool done = await_answer(mailbox, ours) == ANSWERED;
    if (done && !errand->is_put)
        done = copy_bytes(errand->local, mailbox->data, errand->size) == OMPI_SUCCESS;
    enter(mailbox, EMPTY);
    errand->pending = false;
    errand->rest = errand->last_rest = done ? 0 : MIN(2 * errand->last_rest + 1, LONGEST_REST);
    return done;
}

static int carry_out(struct mailbox *mailbox)
{
    void *memory = (void *)mailbox->address;
    return mailbox->is_put ? copy_bytes(memory, mailbox->data, mailbox->size)
                           : copy_bytes(mailbox->data, memory, mailbox->size);
}

bool mailbox_serve(struct mailbox *mailbox)
{
    if (state_of(mailbox) != POSTED || !change(mailbox, POSTED, TAKEN))
        return false;
    enter(mailbox, carry_out(mailbox) == OMPI_SUCCESS ? ANSWERED : FAILED);
    return true;
}
