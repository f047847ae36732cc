/* Attach and detach: the owner's side of the directory. */
#include "osc_ucxfix/lib/attachments.h"
#include "osc_ucxfix/lib/own_window/own.h"

#include <sys/param.h>

enum {
    FIRST_TABLE = 512 /* bytes; each is twice the last */
};

/* Before and after each change of the tree. */
static void step_version(struct own_window *own)
{
    uint64_t *word = &own->control->summary.version_and_root;
    __atomic_thread_fence(__ATOMIC_RELEASE);
    __atomic_store_n(word, ((*word + ONE_VERSION) & ~(ONE_VERSION - 1)) | own->regions.root,
                     __ATOMIC_RELAXED);
    __atomic_thread_fence(__ATOMIC_RELEASE);
}

static struct entry *entry_at(const struct own_window *own, uint32_t index)
{
    return (struct entry *)range_at(&own->regions, index);
}

static void move_tree(struct own_window *own, void *nodes, uint32_t capacity, uint32_t stride)
{
    struct range_map old = own->regions;
    struct summary *summary = &own->control->summary;
    step_version(own);
    range_map_move(&own->regions, nodes, capacity, stride);
    for (uint32_t index = 1; index <= old.highest_index && stride != old.stride; index++)
        entry_at(own, index)->seal = entry_seal(entry_at(own, index), stride);
    __atomic_thread_fence(__ATOMIC_RELEASE);
    summary->table = (struct table){(uintptr_t)nodes, stride, capacity};
    summary->table_seal = table_seal(&summary->table);
    __atomic_thread_fence(__ATOMIC_RELEASE);
    /* Whoever still looks there must find nothing, and start again. */
    if (old.nodes)
        memset(old.nodes, 0, (size_t)old.capacity * old.stride);
    step_version(own);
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
        own->tables[order] = own_allocate(own, size);
        if (!own->tables[order])
            break;
        move_tree(own, memset(own->tables[order], 0, size), (uint32_t)(size / stride), stride);
        return true;
    }
    return false;
}

static void publish(struct own_window *own, uint64_t base, uint64_t size,
                    const struct fabric_memory *memory)
{
    step_version(own);
    struct entry *entry = (struct entry *)range_map_insert(&own->regions, base, size);
    entry->registration = memory->registration;
    memcpy(entry->key, memory->packed_key, memory->key_size);
    entry->seal = entry_seal(entry, own->regions.stride);
    step_version(own);
}

static void deregister(fabric_registration registration)
{
    if (registration)
        fabric_deregister(registration);
}

static int add_region(struct own_window *own, void *base, size_t size)
{
    struct fabric_memory memory = {0};
    if (!base || (own->fabric && !fabric_register(base, size, &memory)))
        return MPI_ERR_RMA_ATTACH;
    if (!make_room(own, memory.key_size)) {
        deregister(memory.registration);
        return MPI_ERR_RMA_ATTACH;
    }
    publish(own, (uintptr_t)base, size, &memory);
    return MPI_SUCCESS;
}

int own_attach(ompi_win_t *win, void *base, size_t size)
{
    struct own_window *own = own_of(win);
    if (!own->dynamic)
        return MPI_ERR_RMA_FLAVOR;
    mutex_enter(&own->mutex);
    int status = attachment_check(&own->regions, (uintptr_t)base, size);
    if (status == MPI_SUCCESS)
        status =
            size ? add_region(own, base, size) : attach_empty(&own->empty_regions, (uintptr_t)base);
    mutex_leave(&own->mutex);
    return status;
}

static int remove_region(struct own_window *own, uint64_t base)
{
    const struct entry *entry = (const struct entry *)range_map_find(&own->regions, base);
    if (!entry)
        return MPI_ERR_BASE;
    fabric_registration registration = entry->registration;
    step_version(own);
    range_map_remove(&own->regions, base);
    step_version(own);
    __atomic_add_fetch(&own->control->summary.detaches, 1, __ATOMIC_SEQ_CST);
    deregister(registration);
    return MPI_SUCCESS;
}

int own_detach(ompi_win_t *win, const void *base)
{
    struct own_window *own = own_of(win);
    if (!own->dynamic)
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
