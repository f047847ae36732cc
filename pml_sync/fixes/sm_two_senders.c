/* SPDX-License-Identifier: BSD-3-Clause */
/* mca_btl_sm_fbox_sendi takes a message's place in the peer's fast box under a lock, and its number
 * afterwards. If two threads swap their numbers, the peer waits for ever at the first place. We let
 * one thread at a time send to a peer.
 *
 * btl/sm also sends its queued fragments, without us. While it has any, no call that passes us
 * writes to the box.
 *
 * Upstream: no report found. */
#include "common/findings.h"
#include "pml_sync/lib/descriptor.h"

#include <pthread.h>

typedef struct mca_btl_base_endpoint_t endpoint_t;

static struct btl_function *next_sends, *next_inline_sends;

/* Peers share these. The count is a prime, which spreads aligned addresses. */
enum {
    LOCKS = 61
};
static struct {
    _Alignas(64) pthread_mutex_t mutex;
} locks[LOCKS] = {[0 ... LOCKS - 1] = {PTHREAD_MUTEX_INITIALIZER}};

RARELY_CALLED static bool wait_for_other_sender(pthread_mutex_t *lock)
{
    RECORD_FINDING(FIX_sm_two_senders, HOTFIX_EXPOSED, "two threads send over btl/sm at once");
    return count_repair(FIX_sm_two_senders) && pthread_mutex_lock(lock) == 0;
}

/* Returns the lock that it took, if any. */
static pthread_mutex_t *enter(const endpoint_t *endpoint)
{
    pthread_mutex_t *lock = &locks[(uintptr_t)endpoint % LOCKS].mutex;
    return pthread_mutex_trylock(lock) == 0 || wait_for_other_sender(lock) ? lock : NULL;
}

static int leave(pthread_mutex_t *lock, int status)
{
    if (lock)
        pthread_mutex_unlock(lock);
    return status;
}

static int send_alone(mca_btl_base_module_t *btl, endpoint_t *endpoint,
                      mca_btl_base_descriptor_t *descriptor, mca_btl_base_tag_t tag)
{
    mca_btl_base_module_send_fn_t next = next_for(next_sends, btl);
    pthread_mutex_t *lock = enter(endpoint);
    return leave(lock, next(btl, endpoint, descriptor, tag));
}

static int send_inline_alone(mca_btl_base_module_t *btl, endpoint_t *endpoint,
                             opal_convertor_t *convertor, void *header, size_t header_size,
                             size_t size, uint8_t order, uint32_t flags, mca_btl_base_tag_t tag,
                             mca_btl_base_descriptor_t **descriptor)
{
    mca_btl_base_module_sendi_fn_t next = next_for(next_inline_sends, btl);
    pthread_mutex_t *lock = enter(endpoint);
    return leave(lock, next(btl, endpoint, convertor, header, header_size, size, order, flags, tag,
                            descriptor));
}

static bool is_sm(const mca_btl_base_module_t *btl)
{
    return strcmp(btl->btl_component->btl_version.mca_component_name, "sm") == 0;
}

static const char *why_unused(unsigned components)
{
    (void)components;
    return opal_using_threads() ? NULL : "only one thread at a time calls MPI";
}

static const struct pml_hook hooks[] = {
    {BTL_HOOK(btl_send, is_sm, next_sends, send_alone, send_alone)},
    {BTL_HOOK(btl_sendi, is_sm, next_inline_sends, send_inline_alone, send_inline_alone)},
    {0}};

/* It is inner, so that no other fix runs under its locks. */
const struct pml_fix sm_two_senders_fix = {{.id = FIX_sm_two_senders},
                                           .components = PML_OB1,
                                           .why_unused = why_unused,
                                           .layer = LAYER_INNER,
                                           .hooks = hooks};
