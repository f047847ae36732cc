/* SPDX-License-Identifier: BSD-3-Clause */
/* The regions of one peer that an origin has used, with their keys. The tree is the record. In
 * front of it, a lossy hash table finds most regions in constant time. It needs no MPI. */
#ifndef OSC_UCXFIX_OWN_KEY_CACHE_H
#define OSC_UCXFIX_OWN_KEY_CACHE_H

#include "osc_ucxfix/lib/own_window/transport.h"
#include "osc_ucxfix/lib/range_map.h"

struct cached_region {
    struct range range;
    struct remote_key key;
};

struct key_cache {
    struct range_map regions;
    uint32_t *hints; /* indices into the tree; NULL until it pays, or without memory */
    unsigned hint_bits;
    uint64_t scales; /* bit N: some region's size is from 2^N to 2^(N+1) - 1 */
};

#define EMPTY_KEY_CACHE ((struct key_cache){.regions.stride = sizeof(struct cached_region)})

/* The region that holds `address`, or NULL. */
const struct cached_region *key_cache_find(struct key_cache *cache, uint64_t address);

/* For a size above 0. NULL without memory. */
struct cached_region *key_cache_add(struct key_cache *cache, uint64_t base, uint64_t size);

void key_cache_clear(struct key_cache *cache, void (*release)(struct remote_key key));

#endif
