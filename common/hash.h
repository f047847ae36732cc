/* FNV-1a, for telling texts apart. */
#ifndef HOTFIX_HASH_H
#define HOTFIX_HASH_H

#include <stdint.h>

#define HOTFIX_EMPTY_HASH UINT64_C(0xcbf29ce484222325)

/* Extends `hash` over the text and its terminator. */
static inline uint64_t hotfix_hash(uint64_t hash, const char *text)
{
    do
        hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
    while (*text++);
    return hash;
}

#endif
