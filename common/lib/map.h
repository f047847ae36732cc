/* SPDX-License-Identifier: BSD-3-Clause */
/* An ordered set of items of one size, in which the comparison picks out the key. It holds copies,
 * which stay where they are until they are removed. The caller does the locking. */
#ifndef HOTFIX_MAP_H
#define HOTFIX_MAP_H

#include <stddef.h>

struct hotfix_map {
    size_t item_size;
    int (*compare)(const void *left, const void *right);
    void *root;
};

#define HOTFIX_MAP(item_type, comparison)                       \
    {                                                           \
        .item_size = sizeof(item_type), .compare = (comparison) \
    }

/* The item that equals `like`, or NULL. */
void *hotfix_map_find(const struct hotfix_map *map, const void *like);

/* The stored copy. NULL if memory is short, or an equal item is there already. */
void *hotfix_map_add(struct hotfix_map *map, const void *item);

/* Does nothing if there is no such item. `like` may be the stored copy. */
void hotfix_map_remove(struct hotfix_map *map, const void *like);

/* Some item, or NULL if the map is empty. */
void *hotfix_map_any(const struct hotfix_map *map);

void hotfix_map_clear(struct hotfix_map *map);

#endif
