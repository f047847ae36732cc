/* SPDX-License-Identifier: BSD-3-Clause */
/* The ids of the fixes, and sets of them. */
#ifndef HOTFIX_FIX_SET_H
#define HOTFIX_FIX_SET_H

#include <stdbool.h>
#include <stdint.h>

/* A test builds with a longer catalogue. */
#ifndef HOTFIX_CATALOGUE
#define HOTFIX_CATALOGUE "common/catalogue/all.def"
#endif

enum hotfix_id {
#define HOTFIX(id, ...) FIX_##id,
#include HOTFIX_CATALOGUE
#undef HOTFIX
    HOTFIX_COUNT
};

enum {
    HOTFIX_SET_WORDS = (HOTFIX_COUNT + 63) / 64
};

typedef struct {
    uint64_t words[HOTFIX_SET_WORDS];
} hotfix_set;

static inline bool hotfix_in(hotfix_set set, enum hotfix_id fix)
{
    return (set.words[fix / 64] & UINT64_C(1) << fix % 64) != 0;
}

static inline void hotfix_add(hotfix_set *set, enum hotfix_id fix)
{
    set->words[fix / 64] |= UINT64_C(1) << fix % 64;
}

static inline void hotfix_remove(hotfix_set *set, enum hotfix_id fix)
{
    set->words[fix / 64] &= ~(UINT64_C(1) << fix % 64);
}

static inline hotfix_set hotfix_union(hotfix_set set, hotfix_set other)
{
    for (int i = 0; i < HOTFIX_SET_WORDS; i++)
        set.words[i] |= other.words[i];
    return set;
}

static inline hotfix_set hotfix_intersection(hotfix_set set, hotfix_set other)
{
    for (int i = 0; i < HOTFIX_SET_WORDS; i++)
        set.words[i] &= other.words[i];
    return set;
}

static inline hotfix_set hotfix_without(hotfix_set set, hotfix_set other)
{
    for (int i = 0; i < HOTFIX_SET_WORDS; i++)
        set.words[i] &= ~other.words[i];
    return set;
}

/* The fixes that are in one set and not in the other. */
static inline hotfix_set hotfix_difference(hotfix_set set, hotfix_set other)
{
    return hotfix_union(hotfix_without(set, other), hotfix_without(other, set));
}

static inline bool hotfix_is_empty(hotfix_set set)
{
    for (int i = 0; i < HOTFIX_SET_WORDS; i++)
        if (set.words[i])
            return false;
    return true;
}

#endif
