/* SPDX-License-Identifier: BSD-3-Clause */
/* What the five plugins of a process know together.
 *
 * Each plugin is self-contained, with its own copy of common/. The first to register owns the
 * state, and the others find it as the storage of an internal MCA variable. */
#ifndef HOTFIX_STATE_H
#define HOTFIX_STATE_H

#include "common/catalogue.h"
#include "common/lib/map.h"
#include "common/message.h"
#include "common/parameters.h"
#include "common/release.h"

#include <limits.h>
#include <pthread.h>

enum hotfix_report {
    HOTFIX_REPORT_NONE,
    HOTFIX_REPORT_JOB,
    HOTFIX_REPORT_PROCESSES,
    HOTFIX_REPORT_FIXES
};

enum hotfix_verbosity {
    HOTFIX_VERBOSE_SET_UP = 1, /* at start-up, and for each communicator and window */
    HOTFIX_VERBOSE_CALLS
};

/* What a fix detects in one call. */
enum hotfix_finding {
    HOTFIX_SOUND,   /* this rank gives stock no cause to fail */
    HOTFIX_EXPOSED, /* it depends on what this rank cannot see: a peer's arguments, or a race */
    HOTFIX_HIT,     /* stock certainly fails, on this release, component and algorithm */
    HOTFIX_FINDING_COUNT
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

    char *texts[PARAMETER_COUNT]; /* of the MCA parameters, as typed */
    int report, verbose;
    bool redirects;             /* hotfix_redirect_imports */
    bool observes;              /* with every fix */
    char log_setting[PATH_MAX]; /* "syslog", a directory, or "" */
    const char *log_place;      /* that, or NULL in a job that is to leave no line */

    struct hotfix_release release;
    char host_problem[HOTFIX_REASON_SIZE]; /* why everything stands down, or "" */
    bool switches_read, layout_confirmed, unknown_layout_announced;
    bool loaded[HOTFIX_PLUGIN_COUNT];
    hotfix_set peer_fixes; /* those of scope HOTFIX_PEERS */
    hotfix_set needed, switched_on, switched_to_observe;
    /* Of those that are needed, switched on and loaded, and have not stood down: the ones that
     * repair, and the ones that only detect. */
    hotfix_set on, observed;
    hotfix_set armed, stood_down;
    hotfix_set in_use;           /* armed at some time, and the job uses what they mend */
    char *reasons[HOTFIX_COUNT]; /* why a fix stood down or is not in use, or NULL */
    uint64_t settings;           /* a checksum of the values that all ranks must share */
    pthread_mutex_t patch_lock;

    void (*before_record)(void); /* the hook arms its fixes in it */
    bool roll_call_pending, record_published;
    bool votes_on_files; /* see file_vote.h */
    pthread_mutex_t agreement_lock;
    _Atomic enum hotfix_verdict job_verdict;
    struct hotfix_map known_ranges;                          /* of the ranks of joined jobs */
    char peer_problem[HOTFIX_REASON_SIZE + HOTFIX_IDS_SIZE]; /* the first disagreement, or "" */

    struct hotfix_log *log; /* or NULL; it lasts from one session to the next */
    bool reported;
    unsigned long long counters[HOTFIX_COUNT];
    unsigned long long findings[HOTFIX_COUNT][HOTFIX_FINDING_COUNT];
};

extern struct hotfix_state *hotfix;

/* Prints a decision if hotfix_verbose is `level` or more. `format` is a string literal. */
#define HOTFIX_VERBOSE(level, format, ...)                                       \
    (__builtin_expect(hotfix->verbose >= (level), 0)                             \
         ? hotfix_say("rank %d: " format, hotfix_launched_rank(), ##__VA_ARGS__) \
         : (void)0)

#endif
