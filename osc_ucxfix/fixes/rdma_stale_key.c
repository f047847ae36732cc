/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi_osc_rdma_find_dynamic_region returns a pointer into a table of regions, and the key is read
 * from there later. For a rank on the same node that is the rank's own table, whose entries move
 * when it attaches or detaches. For others it is a copy, which another thread may replace.
 *
 * We copy the entry, and look again if the table has changed meanwhile.
 *
 * Upstream: no report found. */
#include "common/host/osc_private.h"
#include "common/host/patch.h"
#include "common/lib/clock.h"
#include "osc_ucxfix/lib/descriptor.h"
#include "osc_ucxfix/lib/mutex.h"
#include "osc_ucxfix/lib/parameters.h"

#include <sched.h>
#include <string.h>

struct lookups {
    pthread_mutex_t lock;
    size_t region_size; /* 0 if the regions have no keys */
    /* Stock keeps the lock of a full table for ever, so each version is waited for only once. */
    const struct rdma_state *locked_for_good;
    int64_t locked_version;
};

static struct hotfix_patches patches;
static rdma_find_function *stock_find;

/* Stock is done with the key when the program's call returns. */
static _Thread_local uint64_t found[RDMA_LARGEST_REGION / sizeof(uint64_t)];

static int64_t version_of(const struct rdma_state *state)
{
    return state ? __atomic_load_n(&state->table_version, __ATOMIC_ACQUIRE) : 0;
}

/* A change that overlapped our reading still has the lock, or has left a new version. */
static bool is_steady(const struct lookups *lookups, const struct rdma_state *state,
                      int64_t version)
{
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    bool is_locked =
        __atomic_load_n(&state->table_lock, __ATOMIC_ACQUIRE) < 0 || version == RDMA_NO_VERSION;
    bool stays_locked = state == lookups->locked_for_good && version == lookups->locked_version;
    return (!is_locked || stays_locked) && version_of(state) == version;
}

static int find_steadily(const struct window *window, struct rdma_module *module,
                         struct rdma_peer *peer, uint64_t base, size_t size, void **region)
{
    struct lookups *lookups = window->states[OSC_rdma_stale_key];
    const struct rdma_state *state = rdma_state_in_memory(peer);
    for (uint64_t deadline = 0;; sched_yield()) {
        int64_t version = version_of(state);
        int status = stock_find(module, peer, base, size, region);
        if (status != OMPI_SUCCESS)
            return status;
        if (window_repairs(window, FIX_rdma_stale_key))
            *region = memcpy(found, *region, lookups->region_size);
        if (!state || is_steady(lookups, state, version))
            return status;
        if (!deadline) {
            NOTE_CALL(FIX_rdma_stale_key, HOTFIX_EXPOSED, "an access to a dynamic window",
                      "osc/rdma, while rank %d has its table in use", peer->rank);
            if (!note_repair(window, FIX_rdma_stale_key))
                return status;
        }
        if (!deadline || version_of(state) != version) {
            deadline = nanoseconds_now() + parameters.table_wait * MILLISECOND;
        } else if (nanoseconds_now() > deadline) {
            lookups->locked_for_good = state;
            lookups->locked_version = version;
        }
    }
}

static int find(struct rdma_module *module, struct rdma_peer *peer, uint64_t base, size_t size,
                void **region)
{
    const struct window *window = window_of(module->win);
    struct lookups *lookups = window->states[OSC_rdma_stale_key];
    if (!lookups || !lookups->region_size)
        return stock_find(module, peer, base, size, region);
    mutex_enter(&lookups->lock);
    int status = find_steadily(window, module, peer, base, size, region);
    mutex_leave(&lookups->lock);
    return status;
}

static const char *watch_lookups(const struct window *window)
{
    const void *rdma = code_of_stock(STOCK_RDMA);
    size_t size = rdma_region_size(window->win, window->attach_limit);
    if (!size || !rdma_peers_are_known(rdma))
        return "osc/rdma's windows have an unknown layout";
    if (size == RDMA_KEYLESS_REGION)
        return NULL;
    if (!hotfix_redirect_import(&patches, rdma, "ompi_osc_rdma_find_dynamic_region", &stock_find,
                                find))
        return "osc/rdma's calls of its own functions cannot be redirected";
    *(struct lookups *)window->states[OSC_rdma_stale_key] =
        (struct lookups){.lock = PTHREAD_MUTEX_INITIALIZER, .region_size = size};
    return NULL;
}

static int create(struct window *window, struct creation *new)
{
    int status = create_rest(window, new);
    const char *obstacle = status == OMPI_SUCCESS ? watch_lookups(window) : NULL;
    if (obstacle)
        hotfix_stand_down(FIX_rdma_stale_key, obstacle);
    return status;
}

static bool may_have_keys(const struct window *window)
{
    return is_dynamic(window) && host_rdma_transports().any_registers_memory;
}

static void disarm(void)
{
    hotfix_undo(&patches);
}

const struct osc_fix rdma_stale_key_fix = {
    .base = {.id = FIX_rdma_stale_key, .disarm = disarm},
    .components = ON(RDMA),
    .applies = may_have_keys,
    .state_size = sizeof(struct lookups),
    .create = create,
};
