/* SPDX-License-Identifier: BSD-3-Clause */
/* What the fixes found in the program's calls, and what they did about it. Engines call these. */
#ifndef HOTFIX_EVENTS_H
#define HOTFIX_EVENTS_H

#include "common/host/headers.h"
#include "common/state.h"

/* Returns the value from before. */
static inline unsigned long long hotfix_increment(unsigned long long *counter)
{
    return opal_using_threads() ? __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED) : (*counter)++;
}

/* Counts that a fix changed what stock would have done. */
static inline void hotfix_count(enum hotfix_id fix)
{
    hotfix_increment(&hotfix->counters[fix]);
}

/* Counts what a fix detected, in either mode, before the call goes on. If it returns true, call
 * hotfix_describe: this is the first such finding, or the user asked to see each. */
static inline bool hotfix_found(enum hotfix_id fix, enum hotfix_finding finding)
{
    return finding != HOTFIX_SOUND && (hotfix_increment(&hotfix->findings[fix][finding]) == 0 ||
                                       hotfix->verbose >= HOTFIX_VERBOSE_CALLS);
}

/* `call` is like "MPI_Ibcast". The format gives the shape of its arguments, and never their data.
 */
__attribute__((cold, format(printf, 4, 5))) void hotfix_describe(enum hotfix_id fix,
                                                                 enum hotfix_finding finding,
                                                                 const char *call,
                                                                 const char *shape_format, ...);

#endif
