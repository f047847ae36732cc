#ifndef OSC_UCXFIX_DIGEST_H
#define OSC_UCXFIX_DIGEST_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Extends `sum` over `data`. It tells accidents apart, not attacks. */
static inline uint64_t digest(uint64_t sum, const void *data, size_t size)
{
    for (size_t done = 0; done < size; done += sizeof sum) {
        uint64_t word = 0;
        if (size - done >= sizeof word)
            memcpy(&word, (const char *)data + done, sizeof word);
        else
            memcpy(&word, (const char *)data + done, size - done);
        sum = ((sum ^ word) + 1) * UINT64_C(0x9e3779b97f4a7c15);
        sum ^= sum >> 32;
    }
    return sum;
}

#endif
