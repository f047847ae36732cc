/* SPDX-License-Identifier: BSD-3-Clause */
/* FNV-1a, which tells accidents apart and not attacks. Install records hold its values, so it must
 * stay as it is. */
#ifndef HOTFIX_CHECKSUM_H
#define HOTFIX_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

#define HOTFIX_EMPTY_CHECKSUM UINT64_C(0xcbf29ce484222325)

/* Extends `sum` over `size` more bytes. */
static inline uint64_t hotfix_checksum(uint64_t sum, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        sum = (sum ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
    return sum;
}

#endif
