/* SPDX-License-Identifier: BSD-3-Clause */
/* The memory that all of a process's windows publish. UCX makes each allocation a System V segment,
 * of which a node may have only 4,096. So we ask for a few growing chunks, and cut them into blocks
 * whose sizes are powers of two. */
#include "osc_ucxfix/lib/own_window/worker.h"

#include <string.h>
#include <sys/param.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct slab {
    const struct registration *last;
    size_t used;     /* of the last chunk */
    void *spare[64]; /* by order: a list of freed blocks, linked through their first word */
} slab;

static struct registration *after(const struct registration *chunk)
{
    return &((struct chunk_head *)chunk->base)->next;
}

static bool add_chunk(struct registration *place, size_t size)
{
    struct registration chunk = {.size = size};
    if (!worker_register(&chunk))
        return false;
    memset(chunk.base, 0, sizeof(struct chunk_head));
    *place = chunk;
    slab.last = place;
    slab.used = sizeof(struct chunk_head);
    return true;
}

bool slab_open(void)
{
    return add_chunk(&worker.first_chunk, FIRST_CHUNK);
}

void slab_close(void)
{
    for (struct registration chunk = worker.first_chunk, next; chunk.base; chunk = next) {
        next = *after(&chunk);
        worker_deregister(chunk.handle);
    }
    slab = (struct slab){0};
}

static int order_of(size_t size)
{
    return 64 - __builtin_clzll(MAX(size, CACHE_LINE) - 1);
}

static void *cut(size_t size)
{
    if (slab.last->size - slab.used < size &&
        !add_chunk(after(slab.last), MAX(sizeof(struct chunk_head) + size, 2 * slab.last->size)))
        return NULL;
    slab.used += size;
    return (char *)slab.last->base + slab.used - size;
}

void *slab_allocate(size_t size)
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

void slab_free(void *block, size_t size)
{
    int order = order_of(size);
    mutex_enter(&lock);
    *(void **)block = slab.spare[order];
    slab.spare[order] = block;
    mutex_leave(&lock);
}
