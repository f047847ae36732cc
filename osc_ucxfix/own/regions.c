/* Attach and detach: the owner's side of the directory. */
#include "osc_ucxfix/attachments.h"
#include "osc_ucxfix/own/own.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    FIRST_CAPACITY = 64
};

/* A peer may still be reading an outgrown table, so each stays until the window is freed. */
struct table_memory {
    struct table_memory *next;
    struct fabric_memory memory;
};

bool own_allocate(const struct own_window *own, size_t size, struct fabric_memory *memory)
{
    if (own->on_fabric)
        fabric_register(NULL, size, memory);
    else
        *memory =
            (struct fabric_memory){.base = aligned_alloc(CACHE_LINE, roundup(size, CACHE_LINE))};
    if (memory->base)
        memset(memory->base, 0, size);
    return memory->base != NULL;
}

void own_deallocate(struct fabric_memory *memory)
{
    if (!memory->registration)
        free(memory->base);
    fabric_release_packed_key(memory);
    fabric_deregister(memory->registration);
}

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

static void move_tree(struct own_window *own, const struct fabric_memory *memory, uint32_t capacity,
                      uint32_t stride)
{
    struct range_map old = own->regions;
    struct table *table = &own->control->table;
    step_version(own);
    range_map_move(&own->regions, memory->base, capacity, stride);
    for (uint32_t index = 1; index <= old.highest_index && stride != old.stride; index++)
        entry_at(own, index)->seal = entry_seal(entry_at(own, index), stride);
    *table = (struct table){0, (uintptr_t)memory->base, stride, capacity, ""};
    if (memory->key_size)
        memcpy(table->key, memory->packed_key, memory->key_size);
    table->seal = table_seal(table);
    own->control->summary.table_address = table->address;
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
    uint32_t capacity = MAX(map->capacity << range_map_is_full(map), FIRST_CAPACITY);
    struct table_memory *new = malloc(sizeof *new);
    if (capacity < map->capacity || !new ||
        !own_allocate(own, (size_t)capacity * stride, &new->memory)) {
        free(new);
        return false;
    }
    new->next = own->tables;
    own->tables = new;
    if (new->memory.key_size > LARGEST_KEY)
        return false;
    move_tree(own, &new->memory, capacity, stride);
    return true;
}

static void publish(struct own_window *own, uint64_t base, uint64_t size,
                    const struct fabric_memory *memory)
{
    step_version(own);
    struct entry *entry = (struct entry *)range_map_insert(&own->regions, base, size);
    entry->registration = memory->registration;
    if (memory->key_size)
        memcpy(entry->key, memory->packed_key, memory->key_size);
    entry->seal = entry_seal(entry, own->regions.stride);
    step_version(own);
}

int own_add_region(struct own_window *own, uint64_t base, uint64_t size)
{
    struct fabric_memory memory = {0};
    if (!base || (own->on_fabric && !fabric_register((void *)base, size, &memory)))
        return MPI_ERR_RMA_ATTACH;
    bool fits = memory.key_size <= LARGEST_KEY && make_room(own, memory.key_size);
    if (fits)
        publish(own, base, size, &memory);
    else
        fabric_deregister(memory.registration);
    fabric_release_packed_key(&memory);
    return fits ? MPI_SUCCESS : MPI_ERR_RMA_ATTACH;
}

int own_attach(ompi_win_t *win, void *base, size_t size)
{
    struct own_window *own = own_of(win);
    if (!own->dynamic)
        return MPI_ERR_RMA_FLAVOR;
    mutex_enter(&own->mutex);
    int status = attachment_check(&own->regions, (uintptr_t)base, size);
    if (status == MPI_SUCCESS)
        status = size ? own_add_region(own, (uintptr_t)base, size)
                      : attach_empty(&own->empty_regions, (uintptr_t)base);
    mutex_leave(&own->mutex);
    return status;
}

static bool start_telling(struct own_window *own, int rank)
{
    static const uint8_t set = 1;
    struct peer *peer = own_peer(own, rank);
    if (!peer)
        return false;
    struct remote flag = control_field(peer, outdated_offset(own->rank, own->ranks));
    peer->unflushed = peer->being_told = true;
    return fabric_put(&flag, &set, sizeof set, NULL) == MPI_SUCCESS;
}

/* A peer that computes cannot be told unless there is RDMA. Its lease runs out instead. */
static void finish_telling(struct own_window *own, bool all_told)
{
    /* The margin is for clocks that run at different rates. */
    uint64_t deadline = nanoseconds_now() + LEASE + LEASE / 16;
    for (struct peer *peer = own->used_peers; peer; peer = peer->next) {
        if (peer->being_told && all_told)
            all_told = fabric_flush_until(peer->control.link, deadline) == MPI_SUCCESS;
        peer->being_told = false;
    }
    while (!all_told && nanoseconds_now() < deadline)
        opal_progress();
}

/* A peer sets its byte and then reads the count, and we do the reverse: one sees the other. */
static void announce_detach(struct own_window *own)
{
    __atomic_add_fetch(&own->control->detaches, 1, __ATOMIC_RELEASE);
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    char *first = (char *)own->control + watching_offset(0), *end = first + own->ranks;
    bool watched = false, all_told = true;
    for (char *next = first; (next = memchr(next, 1, (size_t)(end - next))); next++) {
        __atomic_store_n(next, 0, __ATOMIC_SEQ_CST);
        watched = true;
        all_told &= start_telling(own, (int)(next - first));
    }
    if (watched)
        finish_telling(own, all_told);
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
    announce_detach(own);
    fabric_deregister(registration);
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
        fabric_deregister(entry_at(own, index)->registration);
    range_map_clear(&own->empty_regions);
    while (own->tables) {
        struct table_memory *table = own->tables;
        own->tables = table->next;
        own_deallocate(&table->memory);
        free(table);
    }
}
