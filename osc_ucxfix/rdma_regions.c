/* osc/rdma's attach and detach. It cannot detach a region of no bytes, misses most overlaps, and
 * gives no valid error class for a bad detach. Its table holds 64 regions, and when it refuses one
 * more it keeps the table's lock, so that the next call hangs.
 *
 * We keep a list of our own to answer such calls from, and ask for a larger table. */
#include "common/host/osc_host.h"
#include "osc_ucxfix/attachments.h"
#include "osc_ucxfix/fixes.h"
#include "osc_ucxfix/mutex.h"

#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

/* Unless osc_rdma_max_attach is set. Stock clears every slot when it makes a window. */
enum {
    RAISED_LIMIT = 5000
};

/* Stock gives regions in the same pages one slot, which lasts until all of them are gone. */
struct region {
    struct range range;
    uint64_t slots; /* that may be freed no sooner than this region is detached */
};

struct regions {
    struct range_map map, empties;
    uint64_t slots; /* the sum of the regions' */
};

/* One lock for all windows: stock reads its limit from one variable at each attach. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned *stock_limit, site_limit;

static uint64_t page_of(uint64_t address)
{
    return address & ~((uint64_t)getpagesize() - 1);
}

/* The region that reaches furthest among those that start in or before the page of `address`. */
static struct region *neighbour_in_page(const struct regions *regions, uint64_t address)
{
    uint64_t page = page_of(address);
    struct range *range = range_map_at_or_below(&regions->map, page + (uint64_t)getpagesize() - 1);
    return range && range->base + range->size > page ? (struct region *)range : NULL;
}

static int attach_to_stock(struct window *window, void *base, size_t size)
{
    struct regions *regions = window->attachments;
    uint64_t first = (uintptr_t)base, last = first + size - 1;
    if (MIN(regions->slots, regions->map.count) >= window->attach_limit) {
        hotfix_count(FIX_rdma_dynamic_regions);
        return MPI_ERR_RMA_ATTACH;
    }
    bool shares_slot = page_of(first) == page_of(last) && neighbour_in_page(regions, first);
    struct region *region = (struct region *)range_map_insert(&regions->map, first, size);
    if (!region)
        return MPI_ERR_RMA_ATTACH;
    *stock_limit = window->attach_limit;
    int status = window->stock.osc_win_attach(window->win, base, size);
    if (status != MPI_SUCCESS) {
        range_map_remove(&regions->map, first);
        return status;
    }
    region->slots = !shares_slot;
    regions->slots += region->slots;
    if (regions->slots > site_limit)
        hotfix_count(FIX_rdma_attach_limit);
    return MPI_SUCCESS;
}

static int attach(ompi_win_t *win, void *base, size_t size)
{
    struct window *window = window_of(win);
    struct regions *regions = window->attachments;
    mutex_enter(&lock);
    int status = attachment_check(&regions->map, (uintptr_t)base, size);
    if (status != MPI_SUCCESS || size == 0)
        hotfix_count(FIX_rdma_dynamic_regions);
    if (status == MPI_SUCCESS)
        status = size ? attach_to_stock(window, base, size)
                      : attach_empty(&regions->empties, (uintptr_t)base);
    mutex_leave(&lock);
    return status;
}

/* Its slots may live on for the regions in its first and last pages, so they inherit them. */
static void forget(struct regions *regions, struct region old)
{
    range_map_remove(&regions->map, old.range.base);
    struct region *below = neighbour_in_page(regions, old.range.base);
    struct region *above = neighbour_in_page(regions, old.range.base + old.range.size - 1);
    struct region *heirs[] = {below, above == below ? NULL : above};
    regions->slots -= old.slots;
    for (int i = 0; i < 2; i++)
        if (heirs[i]) {
            uint64_t slots = MIN(heirs[i]->slots + old.slots, regions->map.count);
            regions->slots += slots - heirs[i]->slots;
            heirs[i]->slots = slots;
        }
}

static int detach_from_stock(struct window *window, const void *base)
{
    struct regions *regions = window->attachments;
    struct region *region = (struct region *)range_map_find(&regions->map, (uintptr_t)base);
    if (!region) {
        hotfix_count(FIX_rdma_dynamic_regions);
        return MPI_ERR_BASE;
    }
    int status = window->stock.osc_win_detach(window->win, base);
    if (status == MPI_SUCCESS)
        forget(regions, *region);
    return status;
}

static int detach(ompi_win_t *win, const void *base)
{
    struct window *window = window_of(win);
    struct regions *regions = window->attachments;
    mutex_enter(&lock);
    int status = detach_empty(&regions->empties, (uintptr_t)base) ? MPI_SUCCESS
                                                                  : detach_from_stock(window, base);
    mutex_leave(&lock);
    return status;
}

static void release(void *attachments)
{
    struct regions *regions = attachments;
    range_map_clear(&regions->map);
    range_map_clear(&regions->empties);
    free(regions);
}

/* Ranks on a node share memory whose layout follows from the limit, so all must raise it or none.
 */
void prepare_rdma_regions(struct window *window)
{
    bool is_default;
    if (window->component != STOCK_RDMA || window->win->w_flavor != MPI_WIN_FLAVOR_DYNAMIC)
        return;
    mutex_enter(&lock);
    stock_limit = host_osc_parameter("rdma", "max_attach", &is_default);
    if (stock_limit) {
        site_limit = site_limit && is_default ? site_limit : *stock_limit;
        bool raise = is_default && window_has(window, FIX_rdma_attach_limit);
        *stock_limit = raise ? MAX(RAISED_LIMIT, site_limit) : site_limit;
        window->attach_limit = *stock_limit;
    }
    mutex_leave(&lock);
}

/* Windows may have different limits even when we keep no list. */
static int attach_unlisted(ompi_win_t *win, void *base, size_t size)
{
    struct window *window = window_of(win);
    mutex_enter(&lock);
    *stock_limit = window->attach_limit;
    int status = window->stock.osc_win_attach(win, base, size);
    mutex_leave(&lock);
    return status;
}

void mend_rdma_regions(struct window *window, ompi_osc_base_module_t *table)
{
    window->by_region = window->attach_limit && window_has(window, FIX_rdma_dynamic_regions);
    struct regions *regions = window->by_region ? malloc(sizeof *regions) : NULL;
    if (window->attach_limit)
        table->osc_win_attach = attach_unlisted;
    if (!regions)
        return;
    *regions = (struct regions){.map.stride = sizeof(struct region), .empties = NO_EMPTY_REGIONS};
    window->attachments = regions;
    window->release_attachments = release;
    table->osc_win_attach = attach;
    table->osc_win_detach = detach;
}
