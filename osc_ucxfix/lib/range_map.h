/* SPDX-License-Identifier: BSD-3-Clause */
/* Address ranges, ordered by base: a treap whose nodes lie in one array and link by index, so that
 * another process can search it. It needs no MPI. */
#ifndef OSC_UCXFIX_RANGE_MAP_H
#define OSC_UCXFIX_RANGE_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The start of each node; its user's fields follow. A node that is not in use is all zero, apart
 * from a link. */
struct range {
    uint64_t base, size;
    uint32_t child[2]; /* lower and higher bases; 0 is none */
};

/* Starts as {.stride = the size of a node}. */
struct range_map {
    char *nodes;
    uint32_t stride, capacity;
    uint32_t count, highest_index, root, spare;
};

static inline struct range *range_at(const struct range_map *map, uint32_t index)
{
    return (struct range *)(map->nodes + (size_t)index * map->stride);
}

static inline bool range_holds(const struct range *range, uint64_t address)
{
    return address - range->base < range->size;
}

static inline bool range_map_is_full(const struct range_map *map)
{
    return map->count + 1 >= map->capacity;
}

/* The range with the greatest base up to `address`, or NULL. */
struct range *range_map_at_or_below(const struct range_map *map, uint64_t address);

/* The range with exactly this base, or NULL. */
struct range *range_map_find(const struct range_map *map, uint64_t base);

/* For a map of disjoint ranges, and a size above 0. */
bool range_map_overlaps(const struct range_map *map, uint64_t base, uint64_t size);

/* A full map grows on the heap, which moves its nodes. NULL without memory. */
struct range *range_map_insert(struct range_map *map, uint64_t base, uint64_t size);

/* The base must be that of exactly one range. */
void range_map_remove(struct range_map *map, uint64_t base);

/* Copies the map into zeroed memory that its caller owns. Neither number may shrink. */
void range_map_move(struct range_map *map, void *nodes, uint32_t capacity, uint32_t stride);

/* Empties a map that lives on the heap. */
void range_map_clear(struct range_map *map);

#endif
