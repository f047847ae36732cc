/* SPDX-License-Identifier: BSD-3-Clause */
#include "pml_sync/lib/parking.h"

#include "common/lib/assertion.h"
#include "common/message.h"
#include "pml_sync/lib/parameters.h"

#include <errno.h>
#include <pthread.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

struct parked {
    struct parked *next;
    struct early_fragment fragment;
    mca_btl_base_segment_t segment;
    alignas(max_align_t) unsigned char bytes[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct parked *first, **end = &first;
static size_t total;

/* The contexts that lost a fragment. Being out of memory must not keep us from noting one. */
enum {
    MOST_OVERFLOWS = 64
};
static struct context overflows[MOST_OVERFLOWS];
static int overflow_count;

void lock_parking(void)
{
    pthread_mutex_lock(&lock);
}

void unlock_parking(void)
{
    pthread_mutex_unlock(&lock);
}

static bool same(struct context left, struct context right)
{
    return left.base == right.base && left.sub == right.sub;
}

static struct context *find_overflow(struct context context)
{
    for (int i = 0; i < overflow_count; i++)
        if (same(overflows[i], context))
            return &overflows[i];
    return NULL;
}

static struct parked *unlink_at(struct parked **link)
{
    struct parked *parked = *link;
    *link = parked->next;
    if (!*link)
        end = link;
    total -= sizeof *parked + parked->segment.seg_len;
    parked->next = NULL;
    return parked;
}

static void give_up_on(struct context context)
{
    hotfix_say("rank %d on %s cannot hold more messages for a communicator that it is still "
               "creating: it holds %zu bytes, and pml_sync_early_limit is %zu. The call that "
               "creates the communicator fails.",
               hotfix_launched_rank(), hotfix_hostname(), total, sync_parameters.early_limit);
    for (struct parked **link = &first; *link;) {
        if (same((*link)->fragment.context, context))
            free(unlink_at(link));
        else
            link = &(*link)->next;
    }
    if (overflow_count < MOST_OVERFLOWS)
        overflows[overflow_count++] = context;
}

void park(const struct early_fragment *fragment)
{
    HOTFIX_ASSERT(pthread_mutex_trylock(&lock) == EBUSY);
    if (find_overflow(fragment->context))
        return;
    size_t size = sizeof(struct parked);
    for (size_t i = 0; i < fragment->segment_count; i++)
        size += fragment->segments[i].seg_len;
    struct parked *parked = total + size <= sync_parameters.early_limit ? malloc(size) : NULL;
    if (!parked) {
        give_up_on(fragment->context);
        return;
    }

    *parked = (struct parked){.fragment = *fragment, .segment.seg_addr.pval = parked->bytes};
    for (size_t i = 0; i < fragment->segment_count; i++) {
        const mca_btl_base_segment_t *piece = &fragment->segments[i];
        memcpy(parked->bytes + parked->segment.seg_len, piece->seg_addr.pval, piece->seg_len);
        parked->segment.seg_len += piece->seg_len;
    }
    *end = parked;
    end = &parked->next;
    total += size;
}

/* Returns false, and no batch, if it had given up on the context. */
static bool take(struct context context, struct parked **batch)
{
    *batch = NULL;
    struct context *overflow = find_overflow(context);
    if (overflow) {
        *overflow = overflows[--overflow_count];
        return false;
    }
    for (struct parked **link = &first; *link;) {
        if (same((*link)->fragment.context, context)) {
            *batch = unlink_at(link);
            batch = &(*batch)->next;
        } else {
            link = &(*link)->next;
        }
    }
    return true;
}

static void deliver(struct parked *batch)
{
    while (batch) {
        struct parked *next = batch->next;
        const struct early_fragment *fragment = &batch->fragment;
        hotfix_call_receiver(fragment->receiver, fragment->btl, fragment->tag, &batch->segment);
        free(batch);
        batch = next;
    }
}

/* The context opens only when nothing is parked for it, so no later message overtakes. */
int deliver_and_open(struct context context, bool (*open)(struct context))
{
    for (;;) {
        struct parked *batch = NULL;
        lock_parking();
        bool intact = take(context, &batch) && (batch || open(context));
        unlock_parking();
        if (!intact)
            break;
        if (!batch)
            return OMPI_SUCCESS;
        deliver(batch);
    }
    /* Some constructors free the MPI_COMM_NULL that this failure leaves them with. */
    OBJ_RETAIN(&ompi_mpi_comm_null.comm);
    return MPI_ERR_NO_MEM; /* not every constructor translates Open MPI's own codes */
}

void discard_parked(bool (*is_dead)(struct context))
{
    HOTFIX_ASSERT(pthread_mutex_trylock(&lock) == EBUSY);
    for (struct parked **link = &first; *link;) {
        if (!is_dead || is_dead((*link)->fragment.context))
            free(unlink_at(link));
        else
            link = &(*link)->next;
    }
    for (int i = overflow_count - 1; i >= 0; i--)
        if (!is_dead || is_dead(overflows[i]))
            overflows[i] = overflows[--overflow_count];
}
