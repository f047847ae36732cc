/* SPDX-License-Identifier: BSD-3-Clause */
/* In ompi_comm_allreduce_getnextcid, a process's agreement on a context id takes a turn that holds
 * back those on younger parents. It keeps the turn while it waits for a rank, which may be waiting
 * for one of those.
 *
 * The end of any agreement frees the turn. So when two have been pending for a while, we run a
 * decoy: an agreement of this process with itself, on the tag that goes before all others.
 *
 * Upstream: no report found. */
#include "common/lib/clock.h"
#include "hook_hotfix/lib/constructor_steps.h"
#include "hook_hotfix/lib/descriptor.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>

/* The turn keeps two agreements from spoiling each other's rounds for ever, so the pause between
 * decoys doubles until it is far longer than a round. */
#define FIRST_PAUSE (10 * MILLISECOND)
#define LONGEST_PAUSE (256 * FIRST_PAUSE)

static __typeof__(&ompi_comm_nextcid) next_agree;
static __typeof__(&ompi_comm_nextcid_nb) next_start;
static atomic_int pending;

/* What a blocking agreement makes that began alone. It goes to stock as it is, since any later one
 * is watched. */
static ompi_communicator_t *_Atomic unwatched;

/* Stock's caller waits for a request of ours, whose context this is. */
struct agreement {
    ompi_request_t *request;
    ompi_communicator_t *parent, *decoy;
    uint64_t pause, due;
};

static bool is_overdue(struct agreement *agreement)
{
    uint64_t now = nanoseconds_now();
    if (now < agreement->due)
        return false;
    bool has_paused = agreement->pause > 0;
    if (agreement->pause < LONGEST_PAUSE)
        agreement->pause = has_paused ? 2 * agreement->pause : FIRST_PAUSE;
    agreement->due = now + agreement->pause;
    return has_paused;
}

/* Returns NULL if memory is short. */
static ompi_request_t *start_decoy(struct agreement *agreement)
{
    static const int first_tag = INT_MIN;
    int rank = agreement->parent->c_my_rank;
    ompi_request_t *request;
    if (ompi_comm_set(&agreement->decoy, agreement->parent, 1, &rank, 0, NULL, NULL,
                      MPI_ERRORS_RETURN, 0, 0, 0) != OMPI_SUCCESS ||
        next_start(agreement->decoy, agreement->decoy, NULL, &first_tag, NULL, false,
                   OMPI_COMM_CID_GROUP, &request) != OMPI_SUCCESS)
        return NULL;
    return request;
}

static int finish(ompi_comm_request_t *watcher, struct agreement *agreement)
{
    int status = agreement->request->req_status.MPI_ERROR;
    ompi_request_free(&agreement->request);
    free(agreement);
    watcher->context = NULL;
    pending--;
    return status;
}

static int watch(ompi_comm_request_t *watcher)
{
    struct agreement *agreement = (struct agreement *)watcher->context;
    if (agreement->decoy)
        OBJ_RELEASE(agreement->decoy);
    agreement->decoy = NULL;
    if (REQUEST_COMPLETE(agreement->request))
        return finish(watcher, agreement);
    bool frees_turn =
        pending > 1 && is_overdue(agreement) && count_repair(FIX_crossed_constructors);
    ompi_request_t *decoy = frees_turn ? start_decoy(agreement) : NULL;
    return ompi_comm_request_schedule_append(watcher, watch, &decoy, decoy != NULL);
}

static int start(ompi_communicator_t *made, ompi_communicator_t *parent,
                 ompi_communicator_t *bridge, const void *first, const void *second,
                 bool sends_first, int mode, ompi_request_t **request)
{
    /* A communicator from groups has no parent, and takes no turn. */
    if (made == unwatched || !parent)
        return next_start(made, parent, bridge, first, second, sends_first, mode, request);
    struct agreement *agreement = malloc(sizeof *agreement);
    if (!agreement && hotfix_is_on(FIX_crossed_constructors))
        return OMPI_ERR_OUT_OF_RESOURCE;
    int status = next_start(made, parent, bridge, first, second, sends_first, mode, request);
    ompi_comm_request_t *watcher =
        agreement && status == OMPI_SUCCESS ? new_steps(watch, NULL) : NULL;
    if (!watcher) {
        free(agreement);
        return status;
    }
    RECORD_FINDING(FIX_crossed_constructors, pending++ ? HOTFIX_EXPOSED : HOTFIX_SOUND,
                   "another communicator is being made");
    *agreement = (struct agreement){.request = *request, .parent = parent};
    watcher->context = (opal_object_t *)agreement;
    ompi_comm_request_start(watcher);
    *request = &watcher->super;
    return OMPI_SUCCESS;
}

static int agree(ompi_communicator_t *made, ompi_communicator_t *parent,
                 ompi_communicator_t *bridge, const void *first, const void *second,
                 bool sends_first, int mode)
{
    if (!parent || !atomic_compare_exchange_strong(&pending, &(int){0}, 1))
        return next_agree(made, parent, bridge, first, second, sends_first, mode);
    unwatched = made;
    int status = next_agree(made, parent, bridge, first, second, sends_first, mode);
    unwatched = NULL;
    pending--;
    return status;
}

const struct library_fix crossed_constructors_fix = {
    .base = {.id = FIX_crossed_constructors, .arm = why_steps_are_hidden, .reads = READS_REQUESTS},
    .hooks = HOOKS({IMPORT_HOOK(ompi_comm_nextcid, next_agree, agree)},
                   {IMPORT_HOOK(ompi_comm_nextcid_nb, next_start, start)})};
