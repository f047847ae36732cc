/* SPDX-License-Identifier: BSD-3-Clause */
/* Freeing a communicator only marks it, and its pending collectives must go on. But coll/ucc
 * destroys the communicator's team at once, in ucc_comm_attr_del_fn or
 * mca_coll_ucc_module_destruct, and UCC then runs them on freed memory.
 *
 * coll/ucc takes its calls above our module, so we follow its calls of libucc instead. The team's
 * end waits for its collectives. Every rank has started those before it frees the communicator.
 *
 * Upstream: no report found. */
#include "coll_safebasic/lib/descriptor.h"
#include "coll_safebasic/lib/stock_parameters.h"
#include "common/findings.h"
#include "common/host/components.h"

#include "ompi/runtime/mpiruntime.h"

#include <dlfcn.h>
#include <stdlib.h>

/* ucc/api/ucc.h: the arguments of a collective start with a mask of the fields that are set. Only
 * a nonblocking or persistent one has a callback. */
enum {
    UCC_SUCCEEDED = 0,
    UCC_HAS_FLAGS = 1 << 0,
    UCC_HAS_CALLBACK = 1 << 2,
    UCC_WORD_OF_FLAGS = 13,
    UCC_IS_PERSISTENT = 1 << 1
};

static int (*stock_begin)(const uint64_t *arguments, void **request, void *team);
static int (*stock_end)(void *request);
static int (*stock_destroy)(void *team);

static struct hotfix_patches patches;
static void *library; /* coll/ucc's, which must stay loaded until we have undone the changes */

/* UCC itself visits each of these whenever it polls. */
static struct pending {
    void *request, *team;
    struct pending *next;
} * _Atomic newest;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* A persistent collective ends only when its request is freed, which may be later, or never. */
static bool is_nonblocking(const uint64_t *arguments)
{
    return (*arguments & UCC_HAS_CALLBACK) &&
           !((*arguments & UCC_HAS_FLAGS) && (arguments[UCC_WORD_OF_FLAGS] & UCC_IS_PERSISTENT));
}

static int begin(const uint64_t *arguments, void **request, void *team)
{
    int status = stock_begin(arguments, request, team);
    struct pending *pending =
        status == UCC_SUCCEEDED && is_nonblocking(arguments) ? malloc(sizeof *pending) : NULL;
    if (pending) {
        pthread_mutex_lock(&lock);
        *pending = (struct pending){*request, team, newest};
        newest = pending;
        pthread_mutex_unlock(&lock);
    }
    return status;
}

static int end(void *request)
{
    if (!newest)
        return stock_end(request);
    /* Under the lock, since the team must outlast this and the request's address may be reused. */
    pthread_mutex_lock(&lock);
    int status = stock_end(request);
    struct pending *before = NULL, *pending = newest;
    for (; pending && pending->request != request; pending = pending->next)
        before = pending;
    if (pending && before)
        before->next = pending->next;
    else if (pending)
        newest = pending->next;
    pthread_mutex_unlock(&lock);
    free(pending);
    return status;
}

static bool is_busy(const void *team)
{
    pthread_mutex_lock(&lock);
    const struct pending *pending = newest;
    while (pending && pending->team != team)
        pending = pending->next;
    pthread_mutex_unlock(&lock);
    return pending != NULL;
}

/* A collective that is still pending in MPI_Finalize may have no partner. */
static int destroy(void *team)
{
    if (ompi_mpi_state < OMPI_MPI_STATE_FINALIZE_STARTED && is_busy(team)) {
        RECORD_FINDING(FIX_ucc_freed_comm, HOTFIX_EXPOSED, "coll/ucc has a collective pending");
        for (bool waits = count_repair(FIX_ucc_freed_comm); waits && is_busy(team);)
            opal_progress();
    }
    return stock_destroy(team);
}

static void disarm(void)
{
    hotfix_undo(&patches);
    for (struct pending *pending; (pending = newest); free(pending))
        newest = pending->next;
    if (library)
        dlclose(library);
    library = NULL;
}

static const char *arm(void)
{
    if (safebasic_why_ucc_is_idle())
        return NULL;
    const void *ucc = hotfix_loaded_component(&ompi_coll_base_framework, "ucc");
    Dl_info place;
    library = dladdr(ucc, &place) ? dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (library &&
        hotfix_redirect_import(&patches, ucc, "ucc_collective_finalize", &stock_end, end) &&
        hotfix_redirect_import(&patches, ucc, "ucc_collective_init", &stock_begin, begin) &&
        hotfix_redirect_import(&patches, ucc, "ucc_team_destroy", &stock_destroy, destroy))
        return NULL;
    disarm();
    return "coll/ucc's imports cannot be changed";
}

const struct coll_fix ucc_freed_comm_fix = {
    .base = {.id = FIX_ucc_freed_comm, .arm = arm, .disarm = disarm},
    .rules = RULES(NULL),
    .why_idle = safebasic_why_ucc_is_idle,
};
