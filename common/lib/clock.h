/* SPDX-License-Identifier: BSD-3-Clause */
/* The clock for time limits. It never goes back. */
#ifndef HOTFIX_CLOCK_H
#define HOTFIX_CLOCK_H

#include <stdint.h>
#include <time.h>

#define MILLISECOND UINT64_C(1000000)

static inline uint64_t nanoseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 * MILLISECOND + (uint64_t)now.tv_nsec;
}

#endif
