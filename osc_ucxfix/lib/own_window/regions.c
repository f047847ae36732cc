/* SPDX-License-Identifier: BSD-3-Clause */
/* Attach and detach: the owner's side of the directory. Neither waits for another process. */
#include "osc_ucxfix/lib/attachments.h"
#include "osc_ucxfix/lib/own_window/own.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    FIRST_TABLE = 512 /* bytes; each is twice the last */
};

void *own_allocate(const struct own_window *own, size_t size)
{
    return own->worker ? slab_allocate(size) : aligned_alloc(CACHE_LINE, roundup(size, CACHE_LINE));
}

void own_deallocate(const struct own_window *own, void *block, size_t size)
{
    if (block && own->worker)
        slab_free(block, size);
    else
        free(block);
}

static struct entry *entry_at(const struct own_window *own, uint32_t index)
{
    return (struct entry *)range_at(&own->regions, index);
}

static void move_tree(struct own_window *own, void *nodes, uint32_t capacity, uint32_t stride)
{
    bool widens = stride != own->regions.stride;
    range_map_move(&own->regions, nodes, capacity, stride);
    for (uint32_t index = 1; widens && index <= own->regions.highest_index; index++)
        entry_at(own, index)->checksum = entry_checksum(entry_at(own, index), stride);
    struct table table = {(uintptr_t)nodes, stride, capacity, 0};
    table.checksum = table_checksum(&table);
    __atomic_thread_fence(__ATOMIC_RELEASE);
    own->control->summary.table = table;
}

static bool make_room(struct own_window *own, size_t key_size)
{
    const struct range_map *map = &own->regions;
    uint32_t stride = MAX(map->stride, roundup(sizeof(struct entry) + key_size, sizeof(uint64_t)));
    if (!range_map_is_full(map) && stride == map->stride)
        return true;
    for (int order = 0; order < MOST_TABLES; order++) {
        size_t size = (size_t)FIRST_TABLE << order;
        if (size / stride <= MAX(map->capacity, 1)) /* node 0 is never used */
            continue;
        HOTFIX_ASSERT(!own->tables[order]);
        own->tables[order] = own_allocate(own, size);
        if (!own->tables[order])
            break;
        move_tree(own, memset(own->tables[order], 0, size), (uint32_t)(size / stride), stride);
        return true;
    }
    return false;
}

static void publish_root(struct own_window *own)
{
    __atomic_store_n(&own->control->summary.root, own->regions.root, __ATOMIC_RELEASE);
}

static void deregister(struct ucp_mem *registration)
{
    if (registration)
        worker_deregister(registration);
}

int own_add_region(struct own_window *own, void *base, size_t size)
{
    struct registration memory = {.base = base, .size = size};
    if (!base || (own->worker && !worker_register(&memory)))
        return MPI_ERR_RMA_ATTACH;
    if (!make_room(own, memory.key_size)) {
        deregister(memory.handle);
        return MPI_ERR_RMA_ATTACH;
    }
    /* A full map would grow on the heap, where peers cannot read it. */
    HOTFIX_ASSERT(!range_map_is_full(&own->regions));
    struct entry *entry = (struct entry *)range_map_insert(&own->regions, (uintptr_t)base, size);
    entry->registration = memory.handle;
    memcpy(entry->key, memory.packed_key, memory.key_size);
    entry->checksum = entry_checksum(entry, own->regions.stride);
    publish_root(own);
    return MPI_SUCCESS;
}

int own_attach(ompi_win_t *win, void *base, size_t size)
{
    struct own_window *own = own_of(win);
    if (own->flavor != MPI_WIN_FLAVOR_DYNAMIC)
        return MPI_ERR_RMA_FLAVOR;
    mutex_enter(&own->mutex);
    int status = attachment_check(&own->regions, (uintptr_t)base, size);
    if (status == MPI_SUCCESS)
        status = size ? own_add_region(own, base, size)
                      : attach_empty(&own->empty_regions, (uintptr_t)base);
    mutex_leave(&own->mutex);
    return status;
}

static int remove_region(struct own_window *own, uint64_t base)
{
    const struct entry *entry = (const struct entry *)range_map_find(&own->regions, base);
    if (!entry)
        return MPI_ERR_BASE;
    struct ucp_mem *registration = entry->registration;
    range_map_remove(&own->regions, base);
    publish_root(own);
    __atomic_add_fetch(&own->control->summary.detaches, 1, __ATOMIC_SEQ_CST);
    deregister(registration);
    return MPI_SUCCESS;
}

int own_detach(ompi_win_t *win, const void *base)
{
    struct own_window *own = own_of(win);
    if (own->flavor != MPI_WIN_FLAVOR_DYNAMIC)
        return MPI_ERR_RMA_FLAVOR;
    mutex_enter(&own->mutex);
    int status = detach_empty(&own->empty_regions, (uintptr_t)base)
                     ? MPI_SUCCESS
                     : remove_region(own, (uintptr_t)base);
    mutex_leave(&own->mutex);
    return status;
}

void own_drop_regions(struct own_window *own)
{
    for (uint32_t index = 1; index <= own->regions.highest_index; index++)
        deregister(entry_at(own, index)->registration);
    range_map_clear(&own->empty_regions);
    for (int order = 0; order < MOST_TABLES; order++)
        own_deallocate(own, own->tables[order], (size_t)FIRST_TABLE << order);
}
