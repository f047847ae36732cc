/* SPDX-License-Identifier: BSD-3-Clause */
#include "osc_ucxfix/lib/range_map.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 4
};

/* Regular addresses must give irregular priorities, or the tree degenerates. */
static uint64_t priority(const struct range *range)
{
    uint64_t mixed = range->base;
    for (int round = 0; round < 3; round++)
        mixed = (mixed ^ mixed >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return mixed;
}

struct range *range_map_at_or_below(const struct range_map *map, uint64_t address)
{
    struct range *best = NULL;
    for (uint32_t index = map->root; index;) {
        struct range *range = range_at(map, index);
        bool at_or_below = range->base <= address;
        best = at_or_below ? range : best;
        index = range->child[at_or_below];
    }
    return best;
}

struct range *range_map_find(const struct range_map *map, uint64_t base)
{
    struct range *range = range_map_at_or_below(map, base);
    return range && range->base == base ? range : NULL;
}

bool range_map_overlaps(const struct range_map *map, uint64_t base, uint64_t size)
{
    const struct range *last = range_map_at_or_below(map, base + size - 1);
    return last && last->base + last->size > base;
}

void range_map_move(struct range_map *map, void *nodes, uint32_t capacity, uint32_t stride)
{
    for (uint32_t index = 1; index <= map->highest_index; index++)
        memcpy((char *)nodes + (size_t)index * stride, range_at(map, index), map->stride);
    map->nodes = nodes;
    map->capacity = capacity;
    map->stride = stride;
}

static bool grow(struct range_map *map)
{
    uint32_t capacity = map->capacity ? 2 * map->capacity : FIRST_CAPACITY;
    void *old = map->nodes, *new = capacity ? calloc(capacity, map->stride) : NULL;
    if (!new)
        return false;
    range_map_move(map, new, capacity, map->stride);
    free(old);
    return true;
}

static uint32_t take_node(struct range_map *map)
{
    uint32_t index = map->spare;
    if (index)
        map->spare = range_at(map, index)->child[0];
    map->count++;
    return index ? index : ++map->highest_index;
}

/* Shares the tree at `index` out between the two sides of `parent`. */
static void split(const struct range_map *map, uint32_t index, struct range *parent)
{
    uint32_t *ends[2] = {&parent->child[0], &parent->child[1]};
    while (index) {
        struct range *range = range_at(map, index);
        bool higher = range->base > parent->base;
        *ends[higher] = index;
        ends[higher] = &range->child[!higher];
        index = range->child[!higher];
    }
    *ends[0] = *ends[1] = 0;
}

struct range *range_map_insert(struct range_map *map, uint64_t base, uint64_t size)
{
    if (range_map_is_full(map) && !grow(map))
        return NULL;
    uint32_t index = take_node(map), *link = &map->root;
    struct range *new = range_at(map, index);
    *new = (struct range){.base = base, .size = size};
    while (*link && priority(range_at(map, *link)) > priority(new))
        link = &range_at(map, *link)->child[range_at(map, *link)->base <= base];
    split(map, *link, new);
    *link = index;
    return new;
}

static void join(const struct range_map *map, uint32_t *link, uint32_t sides[2])
{
    while (sides[0] && sides[1]) {
        bool top = priority(range_at(map, sides[1])) > priority(range_at(map, sides[0]));
        *link = sides[top];
        link = &range_at(map, sides[top])->child[!top];
        sides[top] = *link;
    }
    *link = sides[0] | sides[1];
}

void range_map_remove(struct range_map *map, uint64_t base)
{
    uint32_t *link = &map->root;
    while (range_at(map, *link)->base != base)
        link = &range_at(map, *link)->child[range_at(map, *link)->base < base];
    uint32_t index = *link;
    struct range *old = range_at(map, index);
    join(map, link, old->child);
    memset(old, 0, map->stride);
    old->child[0] = map->spare;
    map->spare = index;
    map->count--;
}

void range_map_clear(struct range_map *map)
{
    free(map->nodes);
    *map = (struct range_map){.stride = map->stride};
}
