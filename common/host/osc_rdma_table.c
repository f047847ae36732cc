/* osc/rdma clears its whole table when it makes a window, with memset and calloc, and so makes all
 * of it resident. We leave the zeroes to the kernel. The sizes are those of
 * osc_rdma_component.c in 4.1.0 to 5.0.11. */
#include "common/host/osc_rdma_table.h"

#include "common/host/headers.h"
#include "common/host/patch.h"
#include "opal/mca/btl/base/base.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static struct hotfix_patches patches;

enum {
    SLOT = 16,          /* a base and a length, without a registration key */
    SMALLEST = 1 << 15, /* the other callers in a static libmpi pay only for this comparison */
};

static _Thread_local size_t coming_slots;

/* With the locks and addresses that stock keeps beside it. */
static bool is_table(size_t size)
{
    return size >= SMALLEST && size >= coming_slots * SLOT && size < 2 * coming_slots * SLOT;
}

/* The table is on the heap, where dropping a page clears it, or in a new and blank segment. */
static void *clear_sparsely(char *memory, size_t size)
{
    size_t page = (size_t)getpagesize(), head = -(uintptr_t)memory % page;
    size_t body = size > head ? (size - head) / page * page : 0;
    if (body == 0 || madvise(memory + head, body, MADV_DONTNEED) != 0)
        return memset(memory, 0, size);
    /* The last page holds only what stock writes before it reads, so it is not worth a fault. */
    unsigned char is_resident = 1;
    mincore(memory + head + body, 1, &is_resident);
    if (is_resident & 1)
        memset(memory + head + body, 0, size - head - body);
    return memset(memory, 0, head);
}

static void *sparse_memset(void *memory, int value, size_t size)
{
    return is_table(size) && value == 0 ? clear_sparsely(memory, size)
                                        : memset(memory, value, size);
}

static void *sparse_calloc(size_t count, size_t size)
{
    bool is_handles = size == sizeof(void *) && count >= SMALLEST / size && count == coming_slots;
    if (!is_handles && !(size == 1 && is_table(count)))
        return calloc(count, size);
    char *memory = malloc(count * size);
    return memory ? clear_sparsely(memory, count * size) : NULL;
}

/* A transport that registers the table pins every page of it. osc/rdma uses only those that have
 * atomics. */
static bool may_be_registered(void)
{
    mca_btl_base_selected_module_t *selected;
    OPAL_LIST_FOREACH (selected, &mca_btl_base_modules_initialized, mca_btl_base_selected_module_t)
        if (selected->btl_module->btl_register_mem &&
            (selected->btl_module->btl_flags & MCA_BTL_FLAGS_ATOMIC_FOPS))
            return true;
    return false;
}

bool host_begin_sparse_table(const void *rdma, unsigned slots)
{
    void *unused;
    if (may_be_registered() ||
        !hotfix_redirect_import(&patches, rdma, "memset", &unused, sparse_memset) ||
        !hotfix_redirect_import(&patches, rdma, "calloc", &unused, sparse_calloc))
        return false;
    coming_slots = slots;
    return true;
}

void host_end_sparse_table(void)
{
    coming_slots = 0;
}
