/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi_osc_rdma_attach ignores a region of no bytes, which ompi_osc_rdma_detach then cannot find.
 * It misses most overlaps, and when its table is full it keeps the table's lock, so that the next
 * call hangs. A bad detach gets no valid error class. access.c has the faults of the operations.
 *
 * We keep a list of our own to answer such calls from.
 *
 * Upstream: no report found. */
#include "osc_ucxfix/fixes/rdma_dynamic_regions/access.h"
#include "osc_ucxfix/lib/attachments.h"
#include "osc_ucxfix/lib/mutex.h"

#include <stdatomic.h>
#include <sys/param.h>
#include <unistd.h>

/* Stock gives regions in the same pages one slot, which lasts until all of them are gone. */
struct region {
    struct range range;
    uint64_t slots; /* that may be freed no sooner than this region is detached */
};

struct regions {
    pthread_mutex_t lock;
    struct attaching inner;
    struct range_map map, empties;
    uint64_t slots; /* the sum of the regions' */
    /* Of a window that is observed, which has no map. */
    unsigned attached;
    bool is_locked_for_good;
};

static uint64_t page_size;

static struct regions *regions_of(const ompi_win_t *win)
{
    return window_of(win)->states[OSC_rdma_dynamic_regions];
}

static uint64_t page_of(uint64_t address)
{
    return address & ~(page_size - 1);
}

/* The region that reaches furthest among those that start in or before the page of `address`. */
static struct region *neighbour_in_page(const struct regions *regions, uint64_t address)
{
    uint64_t page = page_of(address);
    struct range *range = range_map_at_or_below(&regions->map, page + page_size - 1);
    return range && range->base + range->size > page ? (struct region *)range : NULL;
}

/* Stock refuses it too, and hangs if the program goes on. */
static int refuse_for_full_table(const struct window *window)
{
    static _Atomic bool said;
    NOTE_CALL(FIX_rdma_dynamic_regions, HOTFIX_EXPOSED, "MPI_Win_attach",
              "osc/rdma, all %u slots in use", window->attach_limit);
    note_repair(window, FIX_rdma_dynamic_regions);
    if (!atomic_exchange(&said, true))
        hotfix_say("a dynamic window has room for only %u regions; osc_rdma_max_attach gives more",
                   window->attach_limit);
    return MPI_ERR_RMA_ATTACH;
}

static int attach_to_stock(struct regions *regions, ompi_win_t *win, void *base, size_t size)
{
    uint64_t first = (uintptr_t)base, last = first + size - 1;
    if (MIN(regions->slots, regions->map.count) >= window_of(win)->attach_limit)
        return refuse_for_full_table(window_of(win));
    bool shares_slot = page_of(first) == page_of(last) && neighbour_in_page(regions, first);
    struct region *region = (struct region *)range_map_insert(&regions->map, first, size);
    if (!region)
        return MPI_ERR_RMA_ATTACH;
    int status = regions->inner.attach(win, base, size);
    if (status != MPI_SUCCESS) {
        range_map_remove(&regions->map, first);
        return status;
    }
    region->slots = !shares_slot;
    regions->slots += region->slots;
    return MPI_SUCCESS;
}

static int attach(ompi_win_t *win, void *base, size_t size)
{
    struct regions *regions = regions_of(win);
    mutex_enter(&regions->lock);
    int status = attachment_check(&regions->map, (uintptr_t)base, size);
    if (status != MPI_SUCCESS)
        note_repair(window_of(win), FIX_rdma_dynamic_regions);
    else
        status = size ? attach_to_stock(regions, win, base, size)
                      : attach_empty(&regions->empties, (uintptr_t)base);
    mutex_leave(&regions->lock);
    return status;
}

/* Its slots may live on for the regions in its first and last pages, so they inherit them. */
static void forget(struct regions *regions, struct region old)
{
    uint64_t last = old.range.base + old.range.size - 1;
    range_map_remove(&regions->map, old.range.base);
    struct region *below = neighbour_in_page(regions, old.range.base);
    struct region *above =
        page_of(last) == page_of(old.range.base) ? below : neighbour_in_page(regions, last);
    struct region *heirs[] = {below, above == below ? NULL : above};
    regions->slots -= old.slots;
    for (int i = 0; i < 2; i++)
        if (heirs[i]) {
            uint64_t slots = MIN(heirs[i]->slots + old.slots, regions->map.count);
            regions->slots += slots - heirs[i]->slots;
            heirs[i]->slots = slots;
        }
}

static void note_empty_detach(enum hotfix_finding finding)
{
    NOTE_CALL(FIX_rdma_dynamic_regions, finding, "MPI_Win_detach", "osc/rdma, a region of 0 bytes");
}

/* Where an empty region shares its base with another, stock would detach that one too soon. */
static int detach(ompi_win_t *win, const void *base)
{
    struct regions *regions = regions_of(win);
    mutex_enter(&regions->lock);
    struct region *region = (struct region *)range_map_find(&regions->map, (uintptr_t)base);
    bool is_empty = detach_empty(&regions->empties, (uintptr_t)base);
    int status = is_empty ? MPI_SUCCESS : MPI_ERR_BASE;
    if (is_empty)
        note_empty_detach(region ? HOTFIX_EXPOSED : HOTFIX_HIT);
    if (is_empty || !region)
        note_repair(window_of(win), FIX_rdma_dynamic_regions);
    else if ((status = regions->inner.detach(win, base)) == MPI_SUCCESS)
        forget(regions, *region);
    mutex_leave(&regions->lock);
    return status;
}

static void note_if_locked(const struct regions *regions, const char *call)
{
    if (regions->is_locked_for_good)
        NOTE_CALL(FIX_rdma_dynamic_regions, HOTFIX_HIT, call, "osc/rdma, after a refused attach");
}

static int observe_attach(ompi_win_t *win, void *base, size_t size)
{
    struct regions *regions = regions_of(win);
    mutex_enter(&regions->lock);
    if (size)
        note_if_locked(regions, "MPI_Win_attach");
    int status = regions->inner.attach(win, base, size);
    if (status != MPI_SUCCESS)
        regions->is_locked_for_good |= regions->attached >= window_of(win)->attach_limit;
    else if (size)
        regions->attached++;
    else
        attach_empty(&regions->empties, (uintptr_t)base);
    mutex_leave(&regions->lock);
    return status;
}

static int observe_detach(ompi_win_t *win, const void *base)
{
    struct regions *regions = regions_of(win);
    mutex_enter(&regions->lock);
    note_if_locked(regions, "MPI_Win_detach");
    int status = regions->inner.detach(win, base);
    if (status == MPI_SUCCESS)
        regions->attached--;
    else if (detach_empty(&regions->empties, (uintptr_t)base))
        note_empty_detach(HOTFIX_HIT);
    mutex_leave(&regions->lock);
    return status;
}

static int create(struct window *window, struct creation *new)
{
    struct regions *regions = regions_of(new->win);
    *regions = (struct regions){.lock = PTHREAD_MUTEX_INITIALIZER,
                                .map.stride = sizeof(struct region),
                                .empties = NO_EMPTY_REGIONS};
    int status = create_rest(window, new);
    if (status == OMPI_SUCCESS)
        regions->inner =
            enclose_attaching(window, window_repairs(window, FIX_rdma_dynamic_regions)
                                          ? (struct attaching){attach, detach}
                                          : (struct attaching){observe_attach, observe_detach});
    return status;
}

static void release(struct window *window)
{
    range_map_clear(&regions_of(window->win)->map);
    range_map_clear(&regions_of(window->win)->empties);
}

static const char *arm(void)
{
    page_size = (uint64_t)getpagesize();
    return require_attach_limit();
}

const struct osc_fix rdma_dynamic_regions_fix = {
    .base = {.id = FIX_rdma_dynamic_regions, .arm = arm, .reads = READS_REQUESTS},
    .components = ON(RDMA),
    .applies = is_dynamic,
    .state_size = sizeof(struct regions),
    .create = create,
    .release = release,
    .rules = RULES(&refused_access),
};
