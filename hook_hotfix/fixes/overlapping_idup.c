/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_Comm_idup agrees on the new communicator by nonblocking reductions on the parent. They start
 * whenever a rank makes progress, so they match those of another MPI_Comm_idup, or any nonblocking
 * collective that the program starts meanwhile.
 *
 * We start a barrier in the call itself, where the order is the same on all ranks. After it, stock
 * agrees as it does for MPI_Comm_create_group: by messages, on a tag that only this call has.
 *
 * Upstream: ompi#2025. */
#include "common/host/coll_table.h"
#include "hook_hotfix/lib/constructor_steps.h"
#include "hook_hotfix/lib/constructor_tags.h"

#include <stdlib.h>

static __typeof__(&ompi_comm_idup_with_info) next_idup;
static __typeof__(&ompi_comm_nextcid_nb) next_nextcid;
static __typeof__(&ompi_comm_activate_nb) next_activate;

/* A call of MPI_Comm_idup, until its last reduction starts. */
struct duplicate {
    ompi_communicator_t *parent, *copy;
    int tag; /* or 0, if it is left to stock */
    ompi_request_t *barrier;
    ompi_comm_request_t *waiter; /* for the barrier */
    int holders;                 /* the call, and the agreement, which another thread may finish */
    struct duplicate *older;
};

static struct duplicate *_Atomic newest;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Returns whether another is pending on its parent. */
static bool remember(struct duplicate *added)
{
    bool overlaps = false;
    pthread_mutex_lock(&lock);
    for (const struct duplicate *other = newest; other && !overlaps; other = other->older)
        overlaps = other->parent == added->parent;
    added->older = newest;
    newest = added;
    pthread_mutex_unlock(&lock);
    return overlaps;
}

static void release(struct duplicate *duplicate)
{
    pthread_mutex_lock(&lock);
    if (--duplicate->holders == 0) {
        if (newest == duplicate)
            newest = duplicate->older;
        for (struct duplicate *other = newest; other; other = other->older)
            if (other->older == duplicate)
                other->older = duplicate->older;
        free(duplicate);
    }
    pthread_mutex_unlock(&lock);
}

/* `key` is its copy or its waiter. */
static struct duplicate *find(const void *key)
{
    if (!newest)
        return NULL;
    pthread_mutex_lock(&lock);
    struct duplicate *found = newest;
    while (found && key != found->copy && key != found->waiter)
        found = found->older;
    pthread_mutex_unlock(&lock);
    return found;
}

static int start_barrier(struct duplicate *duplicate)
{
    ompi_communicator_t *parent = duplicate->parent;
    const mca_coll_base_comm_coll_t *table = hotfix_comm_collectives(parent);
    hotfix_count(FIX_overlapping_idup);
    int turn = hotfix_coll_take_tag(hotfix_coll_next_tag(parent));
    duplicate->tag = constructor_tag(parent, IDUP, (unsigned)-turn);
    return table->coll_ibarrier(parent, &duplicate->barrier, table->coll_ibarrier_module);
}

static int idup(ompi_communicator_t *parent, opal_info_t *info, ompi_communicator_t **copy,
                ompi_request_t **request)
{
    if (!OMPI_COMM_IS_INTER(parent) && hotfix_comm_local_group(parent)->grp_proc_count == 1)
        return next_idup(parent, info, copy, request);
    struct duplicate *duplicate = malloc(sizeof *duplicate);
    if (!duplicate)
        return OMPI_ERR_OUT_OF_RESOURCE;
    *duplicate = (struct duplicate){.parent = parent, .copy = MPI_COMM_NULL, .holders = 2};
    RECORD_FINDING(FIX_overlapping_idup, remember(duplicate) ? HOTFIX_EXPOSED : HOTFIX_SOUND,
                   "another is pending on the communicator");
    int status = uses_constructor_tags(parent, FIX_overlapping_idup) ? start_barrier(duplicate)
                                                                     : OMPI_SUCCESS;
    /* Stock stores the copy before any thread can work on it. */
    if (status == OMPI_SUCCESS)
        status = next_idup(parent, info, &duplicate->copy, request);
    *copy = duplicate->copy;
    if (status != OMPI_SUCCESS)
        duplicate->holders = 1;
    release(duplicate);
    return status;
}

static int agree_after_barrier(ompi_comm_request_t *waiter)
{
    struct duplicate *duplicate = find(waiter);
    ompi_request_t *agreement;
    duplicate->waiter = NULL;
    int status = next_nextcid(duplicate->copy, duplicate->parent, NULL, &duplicate->tag, NULL,
                              false, OMPI_COMM_CID_GROUP, &agreement);
    return status == OMPI_SUCCESS ? ompi_comm_request_schedule_append(waiter, NULL, &agreement, 1)
                                  : status;
}

static int await_barrier(struct duplicate *duplicate, ompi_request_t **request)
{
    ompi_comm_request_t *waiter = new_steps(agree_after_barrier, duplicate->barrier);
    if (!waiter)
        return OMPI_ERR_OUT_OF_RESOURCE;
    duplicate->waiter = waiter;
    ompi_comm_request_start(waiter);
    *request = &waiter->super;
    return OMPI_SUCCESS;
}

static int nextcid(ompi_communicator_t *made, ompi_communicator_t *parent,
                   ompi_communicator_t *bridge, const void *first, const void *second,
                   bool sends_first, int mode, ompi_request_t **request)
{
    struct duplicate *duplicate = find(made);
    int status = duplicate && duplicate->tag ? await_barrier(duplicate, request)
                                             : next_nextcid(made, parent, bridge, first, second,
                                                            sends_first, mode, request);
    if (duplicate && status != OMPI_SUCCESS)
        release(duplicate);
    return status;
}

static int activate(ompi_communicator_t **made, ompi_communicator_t *parent,
                    ompi_communicator_t *bridge, const void *first, const void *second,
                    bool sends_first, int mode, ompi_request_t **request)
{
    struct duplicate *duplicate = find(*made);
    int tag = duplicate ? duplicate->tag : 0;
    if (duplicate)
        release(duplicate);
    return tag ? next_activate(made, parent, NULL, &tag, NULL, false, OMPI_COMM_CID_GROUP, request)
               : next_activate(made, parent, bridge, first, second, sends_first, mode, request);
}

static const char *arm(void)
{
    hotfix_require_same(hotfix_tolerates_faults());
    return why_steps_are_hidden();
}

const struct library_fix overlapping_idup_fix = {
    .base = {.id = FIX_overlapping_idup, .arm = arm},
    .hooks = HOOKS({IMPORT_HOOK(ompi_comm_idup_with_info, next_idup, idup)},
                   {IMPORT_HOOK(ompi_comm_nextcid_nb, next_nextcid, nextcid)},
                   {IMPORT_HOOK(ompi_comm_activate_nb, next_activate, activate)})};
