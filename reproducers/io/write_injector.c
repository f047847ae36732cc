/* SPDX-License-Identifier: BSD-3-Clause */
/* A preload library for the reproducers, and for nothing else. It stops an aggregator between
 * reading a span of the file and writing it back. */
#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

#define INTERPOSED __attribute__((visibility("default")))

/* `meanwhile` runs once, just before the next pwrite of `bytes` or more. */
INTERPOSED void pause_before_write_of(size_t bytes, void (*meanwhile)(void));

static size_t watched;
static void (*pending)(void);

void pause_before_write_of(size_t bytes, void (*meanwhile)(void))
{
    watched = bytes;
    pending = meanwhile;
}

INTERPOSED ssize_t pwrite(int fd, const void *buf, size_t n, off_t offset)
{
    void (*meanwhile)(void) = pending;
    if (meanwhile && n >= watched) {
        pending = NULL;
        meanwhile();
    }
    __typeof__(pwrite) *stock = dlsym(RTLD_NEXT, "pwrite");
    return stock(fd, buf, n, offset);
}

INTERPOSED ssize_t pwrite64(int fd, const void *buf, size_t n, off64_t offset)
{
    return pwrite(fd, buf, n, offset);
}
