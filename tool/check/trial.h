/* SPDX-License-Identifier: BSD-3-Clause */
/* Runs one case with the fixes and without them. */
#ifndef TOOL_TRIAL_H
#define TOOL_TRIAL_H

#include "tool/check/ending.h"
#include "tool/check/file_place.h"
#include "tool/jobs/launch.h"

/* In rising order of weight: a fix gets the weightiest of its cases' outcomes. */
enum outcome {
    OUTCOME_NOT_TRIED,
    OUTCOME_NOT_SEEN, /* passes either way */
    OUTCOME_UNCLEAR,  /* stock failed, but not as the case states, or the fix did nothing */
    OUTCOME_FIXED,
    OUTCOME_OFF,   /* stock failed, and the site's jobs do not get the repair */
    OUTCOME_KNOWN, /* stock failed, and there is no fix */
    OUTCOME_NOT_FIXED,
    OUTCOME_WORSE, /* fails only with the fixes */
    OUTCOME_COUNT
};

static inline bool shows_defect(enum outcome outcome)
{
    return outcome >= OUTCOME_FIXED && outcome <= OUTCOME_NOT_FIXED;
}

/* It has no pointers, because a worker process fills it in. */
struct trial {
    enum verdict without, with;
    enum outcome outcome;
    bool forced; /* it shows a defect, but not under the site's own settings */
    unsigned long long times_applied;
    char detail[240]; /* why it was not tried, or the line that shows a failure */
};

struct trial_conditions {
    struct launch launch;
    struct list with, without; /* changes to the environment */
    hotfix_set off_in_jobs;    /* even on the side with the fixes */
    hotfix_set idle_at_site;   /* those, and the fixes that only observe in the site's jobs */
    struct file_place files;
    double deadline; /* by seconds_now, or 0 */
};

struct trial run_trial(const struct test_case *test_case,
                       const struct trial_conditions *conditions);

struct trial not_tried(const char *reason);

#endif
