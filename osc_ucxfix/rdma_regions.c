/* osc/rdma's attach and detach. It cannot detach a region of no bytes, misses most overlaps, and
 * gives no valid error class for a bad detach. Its table holds 64 regions, and when it refuses one
 * more it keeps the table's lock, so that the next call hangs.
 *
 * We keep a list of our own to answer such calls from, and ask for a larger table. */
#include "common/host/osc_host.h"
#include "common/host/osc_rdma_table.h"
#include "osc_ucxfix/fixes.h"
#include "osc_ucxfix/lib/attachments.h"
#include "osc_ucxfix/lib/mutex.h"

#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    RAISED_LIMIT = 5000,     /* unless osc_rdma_max_attach is set */
    MOST_RESIDENT_TABLES = 4 /* of that size, in a process */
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
static unsigned *stock_limit, site_limit, resident_tables;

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

static void explain_full_table(const struct window *window)
{
    static bool said;
    if (!said)
        hotfix_say("a dynamic window has room for only %u regions; osc_rdma_max_attach gives more",
                   window->attach_limit);
    said = true;
}

static int attach_to_stock(struct window *window, void *base, size_t size)
{
    struct regions *regions = window->attachments;
    uint64_t first = (uintptr_t)base, last = first + size - 1;
    if (MIN(regions->slots, regions->map.count) >= window->attach_limit) {
        hotfix_count(FIX_rdma_dynamic_regions);
        explain_full_table(window);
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

static void release(struct window *window)
{
    struct regions *regions = window->attachments;
    if (regions) {
        range_map_clear(&regions->map);
        range_map_clear(&regions->empties);
    }
    host_end_sparse_table(); /* in case stock failed to make the window */
    mutex_enter(&lock);
    resident_tables -= window->has_resident_table;
    mutex_leave(&lock);
}

/* The layout of stock's shared state follows from the limit, so all ranks raise it or none. A
 * table that is resident in full is too large to give to any number of windows. But threads could
 * not have windows with different limits: stock reads one variable to make them and to attach. */
static bool all_raise_limit(ompi_communicator_t *comm, bool is_default, bool is_sparse)
{
    struct {
        int is_set, has_room;
    } any = {!is_default,
             is_sparse || opal_using_threads() || resident_tables < MOST_RESIDENT_TABLES};
    /* A blocking one would make coll/han set itself up on the program's communicator. */
    MPI_Request request;
    return PMPI_Iallreduce(MPI_IN_PLACE, &any, 2, MPI_INT, MPI_MAX, comm, &request) ==
               MPI_SUCCESS &&
           PMPI_Wait(&request, MPI_STATUS_IGNORE) == MPI_SUCCESS && any.has_room && !any.is_set;
}

void prepare_rdma_regions(struct window *window, const struct creation *new)
{
    bool is_default, raise = false, is_sparse = false;
    if (window->component != STOCK_RDMA || new->flavor != MPI_WIN_FLAVOR_DYNAMIC)
        return;
    unsigned *limit = host_osc_parameter("rdma", "max_attach", &is_default);
    if (!limit)
        return;
    if (window_has(window, FIX_rdma_attach_limit)) {
        is_sparse = is_default && host_begin_sparse_table(code_of_stock("rdma"), RAISED_LIMIT);
        raise = all_raise_limit(new->comm, is_default, is_sparse);
    }
    if (!raise)
        host_end_sparse_table();
    mutex_enter(&lock);
    stock_limit = limit;
    site_limit = site_limit && is_default ? site_limit : *limit;
    window->attach_limit = *limit = raise ? MAX(RAISED_LIMIT, site_limit) : site_limit;
    window->has_resident_table = raise && !is_sparse;
    resident_tables += window->has_resident_table;
    mutex_leave(&lock);
    window->release = release;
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
    host_end_sparse_table();
    window->by_region = window->attach_limit && window_has(window, FIX_rdma_dynamic_regions);
    struct regions *regions = window->by_region ? malloc(sizeof *regions) : NULL;
    if (window->attach_limit)
        table->osc_win_attach = attach_unlisted;
    if (!regions)
        return;
    *regions = (struct regions){.map.stride = sizeof(struct region), .empties = NO_EMPTY_REGIONS};
    window->attachments = regions;
    table->osc_win_attach = attach;
    table->osc_win_detach = detach;
}
