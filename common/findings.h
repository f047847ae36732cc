/* SPDX-License-Identifier: BSD-3-Clause */
/* How the hooks of pml_sync and hook_hotfix record what they detect and what they repair. */
#ifndef HOTFIX_FINDINGS_H
#define HOTFIX_FINDINGS_H

#include "common/events.h"
#include "common/fix.h"

/* A hook serves many MPI calls, and a message may arrive during any. So these two read the stack,
 * which is slow. */
const char *current_mpi_call(void);
bool is_called_from(const char *exported_function);

/* Use it in both modes, before the call goes on. A format and its arguments follow `finding`. */
#define RECORD_FINDING(fix, finding, ...)                                    \
    do {                                                                     \
        const enum hotfix_finding recorded = (finding);                      \
        if (hotfix_found(fix, recorded))                                     \
            hotfix_describe(fix, recorded, current_mpi_call(), __VA_ARGS__); \
    } while (0)

/* For what a hook does once it has met its case, so that the hook itself needs no stack frame. */
#define RARELY_CALLED __attribute__((cold, noinline))

/* Returns whether the fix is to repair the case that it has met. If so, that is counted. */
static inline bool count_repair(enum hotfix_id fix)
{
    if (hotfix_is_on(fix))
        hotfix_count(fix);
    return hotfix_is_on(fix);
}

#endif
