/* SPDX-License-Identifier: BSD-3-Clause */
#include "osc_ucxfix/lib/own_window/key_cache.h"

#include <stdlib.h>

enum {
    FEWEST_HINTED = 8,
    HINTS_PER_REGION = 4
};

static int scale_of(uint64_t size)
{
    return 63 - __builtin_clzll(size);
}

/* A region covers at most three units of its scale, and shares each with at most one other. */
static uint32_t *hint_for(const struct key_cache *cache, uint64_t address, int scale)
{
    uint64_t unit = (address >> scale) + ((uint64_t)scale << 48);
    return &cache->hints[unit * UINT64_C(0x9e3779b97f4a7c15) >> (64 - cache->hint_bits)];
}

const struct cached_region *key_cache_find(struct key_cache *cache, uint64_t address)
{
    const struct range_map *map = &cache->regions;
    for (uint64_t scales = cache->hints ? cache->scales : 0; scales; scales &= scales - 1) {
        const struct range *guess =
            range_at(map, *hint_for(cache, address, __builtin_ctzll(scales)));
        if (range_holds(guess, address))
            return (const struct cached_region *)guess;
    }
    const struct range *range = range_map_at_or_below(map, address);
    if (!range || !range_holds(range, address))
        return NULL;
    if (cache->hints)
        *hint_for(cache, address, scale_of(range->size)) =
            (uint32_t)(((const char *)range - map->nodes) / map->stride);
    return (const struct cached_region *)range;
}

/* The hints start blank, and searches fill them in again. */
static void grow_hints(struct key_cache *cache)
{
    uint64_t wanted = (uint64_t)cache->regions.count * HINTS_PER_REGION;
    if (cache->regions.count < FEWEST_HINTED || wanted >> cache->hint_bits == 0)
        return;
    free(cache->hints);
    cache->hint_bits = (unsigned)scale_of(wanted) + 1;
    cache->hints = calloc((size_t)1 << cache->hint_bits, sizeof *cache->hints);
}

struct cached_region *key_cache_add(struct key_cache *cache, uint64_t base, uint64_t size)
{
    struct range *range = range_map_insert(&cache->regions, base, size);
    if (!range)
        return NULL;
    cache->scales |= UINT64_C(1) << scale_of(size);
    grow_hints(cache);
    return (struct cached_region *)range;
}

void key_cache_clear(struct key_cache *cache, void (*release)(struct remote_key key))
{
    for (uint32_t index = 1; index <= cache->regions.highest_index; index++)
        release(((struct cached_region *)range_at(&cache->regions, index))->key);
    range_map_clear(&cache->regions);
    free(cache->hints);
    *cache = EMPTY_KEY_CACHE;
}
