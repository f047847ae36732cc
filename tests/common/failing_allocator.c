/* SPDX-License-Identifier: BSD-3-Clause */
/* Preloaded, makes one place in the plugins run out of memory: the FAIL_SITE'th place from which
 * they allocate, counted from 1 in the order of first use. Stock's allocations all succeed. */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORT __attribute__((visibility("default")))

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);

enum {
    MOST_SITES = 8192
};

static bool is_ours(const Dl_info *place)
{
    return strstr(place->dli_fname, "/ompi-hotfix/mca_") != NULL;
}

static bool fails(void *site)
{
    static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    static void *seen[MOST_SITES], *chosen;
    static long ours;
    size_t slot = (size_t)site % MOST_SITES;
    while (seen[slot] && seen[slot] != site)
        slot = (slot + 1) % MOST_SITES;
    if (seen[slot])
        return site == chosen;

    Dl_info place;
    bool counts = dladdr(site, &place) && is_ours(&place);
    const char *wanted = getenv("FAIL_SITE");
    pthread_mutex_lock(&lock);
    seen[slot] = site;
    if (counts && wanted && ++ours == strtol(wanted, NULL, 10)) {
        chosen = site;
        fprintf(stderr, "failing at %s+%#tx\n", place.dli_fname,
                (char *)site - (char *)place.dli_fbase);
    }
    pthread_mutex_unlock(&lock);
    return site == chosen;
}

static void *no_memory(void)
{
    errno = ENOMEM;
    return NULL;
}

EXPORT void *malloc(size_t size)
{
    return fails(__builtin_return_address(0)) ? no_memory() : __libc_malloc(size);
}

EXPORT void *calloc(size_t nmemb, size_t size)
{
    return fails(__builtin_return_address(0)) ? no_memory() : __libc_calloc(nmemb, size);
}

EXPORT void *realloc(void *ptr, size_t size)
{
    return fails(__builtin_return_address(0)) ? no_memory() : __libc_realloc(ptr, size);
}
