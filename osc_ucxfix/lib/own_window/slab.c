/* The memory that all of a process's windows publish. UCX makes each allocation a System V segment,
 * of which a node may have only 4,096. So we ask for a few growing chunks, and cut them into blocks
 * whose sizes are powers of two. */
#include "osc_ucxfix/lib/own_window/worker.h"

#include <string.h>
#include <sys/param.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct slab {
    struct root *root;
    int chunks;
    fabric_registration registrations[MOST_CHUNKS];
    char *unused, *end; /* of the last chunk */
    void *spare[64];    /* by order: a list of freed blocks, linked through their first word */
} slab;

static bool add_chunk(size_t size)
{
    struct fabric_memory memory;
    if (slab.chunks == MOST_CHUNKS || !fabric_register(NULL, size, &memory))
        return false;
    if (!slab.root)
        slab.root = memory.base;
    struct chunk *chunk = &slab.root->chunks[slab.chunks];
    *chunk = (struct chunk){(uintptr_t)memory.base, size, memory.key_size, ""};
    memcpy(chunk->packed_key, memory.packed_key, memory.key_size);
    slab.registrations[slab.chunks++] = memory.registration;
    slab.unused = memory.base;
    slab.end = slab.unused + size;
    return true;
}

struct root *slab_open(void)
{
    if (!add_chunk(FIRST_CHUNK))
        return NULL;
    memset(&slab.root->mailbox, 0, sizeof slab.root->mailbox);
    slab.unused += roundup(sizeof *slab.root, CACHE_LINE);
    return slab.root;
}

void slab_close(void)
{
    while (slab.chunks > 0)
        fabric_deregister(slab.registrations[--slab.chunks]);
    slab = (struct slab){0};
}

static int order_of(size_t size)
{
    return 64 - __builtin_clzll(MAX(size, CACHE_LINE) - 1);
}

static void *cut(size_t size)
{
    if ((size_t)(slab.end - slab.unused) < size &&
        !add_chunk(MAX(size, 2 * slab.root->chunks[slab.chunks - 1].size)))
        return NULL;
    slab.unused += size;
    return slab.unused - size;
}

void *fabric_allocate(size_t size)
{
    int order = order_of(size);
    mutex_enter(&lock);
    void **block = slab.spare[order];
    if (block)
        slab.spare[order] = *block;
    else
        block = cut((size_t)1 << order);
    mutex_leave(&lock);
    return block;
}

void fabric_deallocate(void *block, size_t size)
{
    int order = order_of(size);
    mutex_enter(&lock);
    *(void **)block = slab.spare[order];
    slab.spare[order] = block;
    mutex_leave(&lock);
}
