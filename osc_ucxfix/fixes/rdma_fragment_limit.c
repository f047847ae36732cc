/* SPDX-License-Identifier: BSD-3-Clause */
/* Without RDMA, osc/rdma takes its locks with messages. If btl/sm has no fragment left for the
 * answer to one, am_rdma_retry_operation tries again later, but forgets it if it is a
 * compare-and-swap. The sender then waits for ever.
 *
 * We get the fragment before stock sees such a message, and hold the message until there is one.
 *
 * Upstream: no report found. */
#include "common/host/osc_private.h"
#include "common/host/patch.h"
#include "osc_ucxfix/lib/descriptor.h"
#include "osc_ucxfix/lib/mutex.h"

#include <stdlib.h>
#include <string.h>

struct held_swap {
    struct held_swap *next;
    struct atomic_message message;
    uint64_t bytes[LARGEST_ATOMIC / sizeof(uint64_t)];
};

static struct hotfix_patches patches;
static mca_btl_base_module_recv_cb_fn_t stock_receive;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct held_swap *first_held, **end_of_held = &first_held;

/* Stock answers through a copy of btl/sm's module, which hands out the fragment that we have. */
static mca_btl_base_module_t *sm, sm_with_reserve;
static _Thread_local mca_btl_base_descriptor_t *reserve;

static mca_btl_base_descriptor_t *take_reserve(mca_btl_base_module_t *btl,
                                               struct mca_btl_base_endpoint_t *endpoint,
                                               uint8_t order, size_t size, uint32_t flags)
{
    mca_btl_base_descriptor_t *fragment = reserve;
    (void)btl;
    if (!fragment || size > ATOMIC_ANSWER_SIZE)
        return sm->btl_alloc(sm, endpoint, order, size, flags);
    reserve = NULL;
    return fragment;
}

static bool answer(const struct atomic_message *swap)
{
    reserve = sm->btl_alloc(sm, swap->sender, MCA_BTL_NO_ORDER, ATOMIC_ANSWER_SIZE,
                            MCA_BTL_DES_FLAGS_BTL_OWNERSHIP);
    if (!reserve)
        return false;
    host_deliver_atomic(stock_receive, &sm_with_reserve, swap);
    if (reserve)
        sm->btl_free(sm, reserve);
    reserve = NULL;
    return true;
}

/* It is registered only while something is held. */
static int answer_held(void)
{
    int answered = 0;
    mutex_enter(&lock);
    for (struct held_swap *swap; (swap = first_held) && answer(&swap->message); answered++) {
        first_held = swap->next;
        free(swap);
    }
    if (answered && !first_held) {
        end_of_held = &first_held;
        opal_progress_unregister(answer_held);
    }
    mutex_leave(&lock);
    return answered;
}

/* Its sender waits for the answer, so nothing that depends on it can overtake it. */
static bool hold(const struct atomic_message *message)
{
    struct held_swap *swap = malloc(sizeof *swap);
    if (!swap)
        return false;
    swap->next = NULL;
    swap->message = *message;
    swap->message.bytes = memcpy(swap->bytes, message->bytes, message->size);
    mutex_enter(&lock);
    if (!first_held)
        opal_progress_register(answer_held);
    *end_of_held = swap;
    end_of_held = &swap->next;
    mutex_leave(&lock);
    return true;
}

static void receive(FRAGMENT_PARAMETERS)
{
    struct atomic_message message = host_read_atomic(FRAGMENT_ARGUMENTS);
    if (btl == sm && message.size <= LARGEST_ATOMIC &&
        *(const uint8_t *)message.bytes == ATOMIC_IS_SWAP) {
        if (answer(&message))
            return;
        /* Another thread may give a fragment back in time. */
        NOTE_CALL(FIX_rdma_fragment_limit, opal_using_threads() ? HOTFIX_EXPOSED : HOTFIX_HIT,
                  "a peer's lock or swap", "osc/rdma, no fragment of btl/sm for the answer");
        if (note_repair(NULL, FIX_rdma_fragment_limit) && hold(&message))
            return;
    }
    stock_receive(FRAGMENT_ARGUMENTS);
}

/* The host has the receiver once a window has needed it. */
static int create(struct window *window, struct creation *new)
{
    int status = create_rest(window, new);
    mca_btl_base_module_recv_cb_fn_t *receiver = host_atomics_receiver();
    mutex_enter(&lock);
    if (receiver && !sm && (sm = host_btl_named("sm"))) {
        sm_with_reserve = *sm;
        sm_with_reserve.btl_alloc = take_reserve;
        if (!HOTFIX_REPLACE(&patches, *receiver, stock_receive, receive))
            hotfix_stand_down(FIX_rdma_fragment_limit, "memory is short");
    }
    mutex_leave(&lock);
    return status;
}

static void disarm(void)
{
    hotfix_undo(&patches);
    if (first_held)
        opal_progress_unregister(answer_held);
    for (struct held_swap *swap; (swap = first_held); free(swap))
        first_held = swap->next;
    end_of_held = &first_held;
    sm = NULL;
}

const struct osc_fix rdma_fragment_limit_fix = {
    .base = {.id = FIX_rdma_fragment_limit, .disarm = disarm},
    .components = ON(RDMA),
    .create = create,
};
