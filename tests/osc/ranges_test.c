/* SPDX-License-Identifier: BSD-3-Clause */
/* The tree of regions and the cache of keys, against an array with an owner for each address. */
#include "osc_ucxfix/lib/own_window/key_cache.h"
#include "tests/support/unit.h"

#include <stdlib.h>
#include <string.h>

enum {
    SPACE = 4096,
    MANY = 100000
};

/* The base of the range that holds each address, or 0. */
static uint64_t owners[SPACE];

static uint64_t draw(uint64_t bound)
{
    static unsigned short seed[3] = {1, 2, 3};
    return (uint64_t)nrand48(seed) % bound;
}

static bool is_vacant(uint64_t base, uint64_t size)
{
    for (uint64_t address = base; address < base + size; address++)
        if (owners[address])
            return false;
    return true;
}

static void assign(uint64_t base, uint64_t size, uint64_t owner)
{
    for (uint64_t address = base; address < base + size; address++)
        owners[address] = owner;
}

static uint64_t owner_of(const struct range *range, uint64_t address)
{
    return range && range_holds(range, address) ? range->base : 0;
}

UNIT_TEST(random_changes_match_the_array)
{
    struct range_map map = {.stride = sizeof(struct range)};
    memset(owners, 0, sizeof owners);
    for (int step = 0; step < MANY; step++) {
        uint64_t size = 1 + draw(12), base = 1 + draw(SPACE - size), probe = draw(SPACE);
        assert_int_equal(range_map_overlaps(&map, base, size), !is_vacant(base, size));
        if (is_vacant(base, size)) {
            assert_non_null(range_map_insert(&map, base, size));
            assign(base, size, base);
        } else if (owners[base]) {
            struct range old = *range_map_find(&map, owners[base]);
            range_map_remove(&map, old.base);
            assign(old.base, old.size, 0);
        }
        assert_int_equal(owner_of(range_map_at_or_below(&map, probe), probe), owners[probe]);
    }
    assert_in_range(map.capacity, map.count, SPACE); /* freed nodes were used again */
    range_map_clear(&map);
}

static unsigned depth_of(const struct range_map *map, uint64_t base)
{
    unsigned depth = 1;
    for (const struct range *range = range_at(map, map->root); range->base != base; depth++)
        range = range_at(map, range->child[range->base < base]);
    return depth;
}

UNIT_TEST(regular_addresses_give_a_shallow_tree)
{
    for (uint64_t stride = 1; stride <= 1 << 24; stride <<= 6) {
        struct range_map map = {.stride = sizeof(struct range)};
        for (uint64_t i = 1; i <= MANY; i++)
            assert_non_null(range_map_insert(&map, i * stride, 1));
        for (uint64_t i = 1; i <= MANY; i++)
            assert_in_range(depth_of(&map, i * stride), 1, 60);
        range_map_clear(&map);
    }
}

UNIT_TEST(wider_nodes_keep_the_tree)
{
    enum {
        WIDER = sizeof(struct range) + 16
    };
    struct range_map map = {.stride = sizeof(struct range)};
    for (uint64_t base = 10; base <= 200; base += 10)
        assert_non_null(range_map_insert(&map, base, 5));
    void *old = map.nodes;
    range_map_move(&map, calloc(map.capacity, WIDER), map.capacity, WIDER);
    free(old);
    for (uint64_t base = 10; base <= 200; base += 10)
        assert_int_equal(owner_of(range_map_at_or_below(&map, base + 4), base + 4), base);
    range_map_clear(&map);
}

static unsigned released;

static void count_release(struct remote_key key)
{
    (void)key;
    released++;
}

UNIT_TEST(hints_never_change_an_answer)
{
    struct key_cache cache = EMPTY_KEY_CACHE;
    memset(owners, 0, sizeof owners);
    for (int step = 0; step < MANY; step++) {
        uint64_t size = 1 + draw(1 << draw(7)), base = 1 + draw(SPACE - size), probe = draw(SPACE);
        if (step % 50 == 0 && is_vacant(base, size)) {
            assert_non_null(key_cache_add(&cache, base, size));
            assign(base, size, base);
        }
        const struct cached_region *found = key_cache_find(&cache, probe);
        assert_int_equal(found ? found->range.base : 0, owners[probe]);
    }
    unsigned count = cache.regions.count;
    assert_non_null(cache.hints);
    key_cache_clear(&cache, count_release);
    assert_int_equal(released, count);
    assert_null(key_cache_find(&cache, SPACE / 2));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_changes_match_the_array),
                                       cmocka_unit_test(regular_addresses_give_a_shallow_tree),
                                       cmocka_unit_test(wider_nodes_keep_the_tree),
                                       cmocka_unit_test(hints_never_change_an_answer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
