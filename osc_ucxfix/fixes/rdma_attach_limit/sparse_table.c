/* SPDX-License-Identifier: BSD-3-Clause */
/* osc/rdma clears its whole table when it makes a window, with memset and calloc, and so makes all
 * of it resident. We leave the zeroes to the kernel. The sizes are those of
 * osc_rdma_component.c in 4.1.0 to 5.0.11. */
#include "osc_ucxfix/fixes/rdma_attach_limit/sparse_table.h"

#include "common/host/patch.h"
#include "osc_ucxfix/lib/stock.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static struct hotfix_patches patches;

enum {
    SLOT = 16,          /* a base and a length, without a registration key */
    SMALLEST = 1 << 15, /* the other callers in a static libmpi pay only for this comparison */
};

static _Thread_local struct coming {
    size_t slots;
    bool is_pinned;
    int arrays_seen; /* of the size of the handles */
    void *const *handles;
} coming;

/* With the locks and addresses that stock keeps beside it. */
static bool is_table(size_t size)
{
    return size >= SMALLEST && !coming.is_pinned && size >= coming.slots * SLOT &&
           size < 2 * coming.slots * SLOT;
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
    bool is_handles = size == sizeof(void *) && count >= SMALLEST / size && count == coming.slots;
    if (!is_handles && !(size == 1 && is_table(count)))
        return calloc(count, size);
    char *memory = malloc(count * size);
    if (is_handles)
        coming.handles = coming.arrays_seen++ == 0 ? (void *)memory : NULL;
    return memory ? clear_sparsely(memory, count * size) : NULL;
}

/* A transport that registers the table pins every page of it, but not the handles. */
bool sparse_table_begin(unsigned slots)
{
    const void *rdma = code_of_stock(STOCK_RDMA);
    if (!hotfix_redirect_import(&patches, rdma, "memset", NULL, sparse_memset) ||
        !hotfix_redirect_import(&patches, rdma, "calloc", NULL, sparse_calloc))
        return false;
    coming = (struct coming){slots, host_rdma_transports().any_registers_memory, 0, NULL};
    return !coming.is_pinned;
}

void *const *sparse_table_end(void)
{
    void *const *handles = coming.handles;
    coming = (struct coming){0};
    return handles;
}

void sparse_table_undo(void)
{
    hotfix_undo(&patches);
}
