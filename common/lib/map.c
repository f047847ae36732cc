/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/lib/map.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

/* A node of tsearch's tree starts with the pointer to its item. */
static void *item_of(void *node)
{
    return node ? *(void **)node : NULL;
}

void *hotfix_map_find(const struct hotfix_map *map, const void *like)
{
    return item_of(tfind(like, &map->root, map->compare));
}

void *hotfix_map_add(struct hotfix_map *map, const void *item)
{
    void *copy = malloc(map->item_size);
    if (copy &&
        item_of(tsearch(memcpy(copy, item, map->item_size), &map->root, map->compare)) == copy)
        return copy;
    free(copy);
    return NULL;
}

void hotfix_map_remove(struct hotfix_map *map, const void *like)
{
    void *copy = hotfix_map_find(map, like);
    tdelete(like, &map->root, map->compare);
    free(copy);
}

void *hotfix_map_any(const struct hotfix_map *map)
{
    return item_of(map->root);
}

void hotfix_map_clear(struct hotfix_map *map)
{
    tdestroy(map->root, free);
    map->root = NULL;
}
