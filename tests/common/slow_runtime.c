/* SPDX-License-Identifier: BSD-3-Clause */
/* Preloaded, counts a rank's PMIx lookups, and prints the counts at exit. These variables spoil
 * its start, or its lookups of the plugins' record:
 *
 *   START_DELAY=MILLISECONDS  the process starts late
 *   LOOKUPS=time-out, fail    for a second before the exchange at start-up, and a second after it
 *   LOOKUPS=deny-once         the first finds nothing
 *   LOOKUPS=only-late         before the exchange nothing is found, as on PMI-2 */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))

enum {
    PMIX_ERR_TIMEOUT = -24,
    PMIX_ERR_UNREACH = -25,
    PMIX_ERR_NOT_FOUND = -46
};

EXPORT int PMIx_Get(const void *process, const char *key, const void *info, size_t count,
                    void **value);
EXPORT int PMIx_Commit(void);

static int lookups, records, misses, timeouts, spoiled;
static bool exchanged;
static double first_lookup;

static bool is_set(const char *fault)
{
    const char *setting = getenv("LOOKUPS");
    return setting && strcmp(setting, fault) == 0;
}

static int fault(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    double now = (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
    if (first_lookup == 0)
        first_lookup = now;
    if ((is_set("only-late") && !exchanged) || (is_set("deny-once") && !spoiled))
        return PMIX_ERR_NOT_FOUND;
    if (now - first_lookup > 1)
        return 0;
    return is_set("time-out") ? PMIX_ERR_TIMEOUT : is_set("fail") ? PMIX_ERR_UNREACH : 0;
}

/* On 4.1, PMIx is loaded by a component and may be visible to that alone. */
static void *real(const char *name, const void *caller)
{
    Dl_info place;
    void *function = dlsym(RTLD_NEXT, name);
    if (!function && dladdr(caller, &place))
        function = dlsym(dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD), name);
    return function;
}

int PMIx_Get(const void *process, const char *key, const void *info, size_t count, void **value)
{
    static __typeof__(PMIx_Get) *get;
    if (!get)
        get = (__typeof__(get))real("PMIx_Get", __builtin_return_address(0));
    bool ours = key && strcmp(key, "ompi-hotfix") == 0;
    int status = ours ? fault() : 0;
    lookups++;
    spoiled += status != 0;
    if (!status)
        status = get(process, key, info, count, value);
    records += ours && status == 0;
    misses += ours && status != 0 && status != PMIX_ERR_TIMEOUT;
    timeouts += ours && status == PMIX_ERR_TIMEOUT;
    return status;
}

int PMIx_Commit(void)
{
    exchanged = true;
    first_lookup = 0;
    return ((__typeof__(PMIx_Commit) *)real("PMIx_Commit", __builtin_return_address(0)))();
}

__attribute__((constructor)) static void start_late(void)
{
    const char *delay = getenv("START_DELAY");
    if (delay)
        usleep((useconds_t)strtol(delay, NULL, 10) * 1000);
}

__attribute__((destructor)) static void print_counts(void)
{
    if (exchanged)
        fprintf(stderr, "lookups: all=%d records=%d misses=%d timeouts=%d spoiled=%d\n", lookups,
                records, misses, timeouts, spoiled);
}
