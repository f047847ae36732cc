/* What the four plugins of a process know together.
 *
 * Each plugin is self-contained, with its own copy of common/. The first to register owns the
 * state, and the others find it as the storage of an internal MCA variable. */
#ifndef HOTFIX_STATE_H
#define HOTFIX_STATE_H

#include "common/catalogue.h"
#include "common/release.h"

#include <pthread.h>

enum hotfix_report {
    HOTFIX_REPORT_NONE,
    HOTFIX_REPORT_JOB,
    HOTFIX_REPORT_PROCESSES
};

enum hotfix_verdict {
    HOTFIX_UNDECIDED,
    HOTFIX_AGREED,
    HOTFIX_DISAGREED
};

enum {
    HOTFIX_REASON_SIZE = 256
};

struct hotfix_state {
    unsigned long long build; /* stays first in every version */

    char *enable, *disable; /* MCA parameters */
    int report;

    struct hotfix_release release;
    char host_problem[HOTFIX_REASON_SIZE]; /* why everything stands down, or "" */
    bool switches_read, layout_confirmed;
    bool loaded[HOTFIX_PLUGIN_COUNT];
    hotfix_set needed, switched_on;
    hotfix_set on;                     /* needed, switched on, loaded, and not obstructed */
    hotfix_set obstructed;             /* those that a guard turned off */
    char obstacle[HOTFIX_REASON_SIZE]; /* the first guard's reason, or "" */
    uint64_t settings;                 /* a digest of the values that all ranks must share */

    bool roll_call_pending;
    pthread_mutex_t agreement_lock;
    _Atomic enum hotfix_verdict job_verdict;
    void *known_ranges;                    /* of the ranks of joined jobs: a tsearch tree */
    char peer_problem[HOTFIX_REASON_SIZE]; /* the first disagreement, or "" */

    bool reported;
    unsigned long long counters[HOTFIX_COUNT];
};

extern struct hotfix_state *hotfix;

#endif
