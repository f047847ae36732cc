/* SPDX-License-Identifier: BSD-3-Clause */
/* On 4.1 only osc/pt2pt and osc/ucx can serve a window over TCP. Where both are excluded, as Debian
 * 12 excludes them, ompi_osc_base_select has no component for it.
 *
 * We load osc/pt2pt for such a window, and for no other. It refuses MPI_THREAD_MULTIPLE, so there
 * we make a window of our own on UCP: lib/own_window/.
 *
 * Upstream: ompi#11466. */
#include "common/host/components.h"
#include "common/host/runtime.h"
#include "common/lib/clock.h"
#include "common/message.h"
#include "osc_ucxfix/lib/descriptor.h"
#include "osc_ucxfix/lib/replacement.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum {
    PATIENCE_MS = 30000 /* for one reduction, among ranks that have all arrived */
};

/* A shared window over several nodes is the program's mistake. */
static enum hotfix_finding detect(const struct window *window, const struct creation *new)
{
    return window->ranks > 1 && new->flavor != MPI_WIN_FLAVOR_SHARED ? HOTFIX_HIT : HOTFIX_SOUND;
}

static int await_votes(MPI_Request *request)
{
    uint64_t deadline = nanoseconds_now() + PATIENCE_MS * MILLISECOND;
    int done = 0, status = MPI_SUCCESS;
    while (status == MPI_SUCCESS && !done && nanoseconds_now() < deadline)
        status = PMPI_Test(request, &done, MPI_STATUS_IGNORE);
    return status == MPI_SUCCESS && !done ? OMPI_ERR_TIMEOUT : status;
}

/* Stock may have found a component on other ranks, as on those that have an RDMA adapter. Every
 * component begins by duplicating the communicator, so they meet us there, but they do not vote.
 * The window then fails as on stock, and a window that stock serves never pays for a vote. */
static int holds_on_all(ompi_communicator_t *comm, bool *holds)
{
    ompi_communicator_t *voters;
    MPI_Request request;
    int *vote = malloc(sizeof *vote);
    int status = vote ? ompi_comm_dup(comm, &voters) : OMPI_ERR_OUT_OF_RESOURCE;
    if (status == OMPI_SUCCESS) {
        *vote = *holds;
        status = PMPI_Iallreduce(MPI_IN_PLACE, vote, 1, MPI_INT, MPI_MIN, voters, &request);
    }
    if (status != OMPI_SUCCESS) {
        free(vote);
        return status;
    }
    /* A collective cannot be cancelled, so one that does not end keeps what it uses. */
    status = await_votes(&request);
    if (status != OMPI_SUCCESS)
        return status; // NOLINT(clang-analyzer-unix.Malloc)
    *holds = *vote;
    free(vote);
    host_free_communicator(&voters);
    return OMPI_SUCCESS;
}

static int provide(const struct creation *new, enum stock_component *component)
{
    bool has_pt2pt = !opal_using_threads() && stock_load_excluded(STOCK_PT2PT);
    int status = holds_on_all(new->comm, &has_pt2pt);
    if (status == OMPI_ERR_TIMEOUT)
        hotfix_say("window_without_component: rank %u on %s has no osc component for a window, but "
                   "other ranks have one. Run with --mca osc sm,pt2pt.",
                   hotfix_runtime_self().vpid, hotfix_hostname());
    *component = has_pt2pt ? STOCK_PT2PT : STOCK_NONE;
    return status;
}

/* osc/ucx's file brings the UCX that belongs to this install. But UCX's memory hooks look for libc
 * behind their own library, and hang if that came in only as another's dependency. */
static void load_ucx(void)
{
    Dl_info libmpi;
    char *path;
    const char *slash = dladdr((void *)PMPI_Init, &libmpi) ? strrchr(libmpi.dli_fname, '/') : NULL;
    if (slash && asprintf(&path, "%.*s/libucm.so.0", (int)(slash - libmpi.dli_fname),
                          libmpi.dli_fname) >= 0) {
        (void)dlopen(path, RTLD_LAZY | RTLD_GLOBAL);
        free(path);
    }
    hotfix_open_component_file(&ompi_osc_base_framework, stock_name(STOCK_UCX));
}

static int replace(struct window *window, const struct creation *new)
{
    if (!OWN_HAS_UCP)
        return OPAL_ERR_TAKE_NEXT_OPTION;
    load_ucx();
    return replace_with_own(window, new, FIX_window_without_component, OMPI_ERR_NOT_SUPPORTED);
}

const struct osc_fix window_without_component_fix = {
    .base = {.id = FIX_window_without_component},
    .components = ON(NONE),
    .detect = detect,
    .provide = provide,
    .replace = replace,
};
