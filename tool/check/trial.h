/* Runs one case with the fixes and without them. */
#ifndef TOOL_TRIAL_H
#define TOOL_TRIAL_H

#include "common/catalogue.h"
#include "tool/check/cases.h"
#include "tool/jobs/launch.h"

enum verdict {
    VERDICT_NONE, /* the job was not run, or could not set itself up */
    VERDICT_PASS,
    VERDICT_WRONG,
    VERDICT_CRASH,
    VERDICT_HANG,
    VERDICT_ERROR
};

/* In rising order of weight: a fix gets the weightiest of its cases' outcomes. */
enum outcome {
    OUTCOME_NOT_TRIED,
    OUTCOME_NOT_SEEN, /* passes either way */
    OUTCOME_UNCLEAR,  /* failed only without the fixes, yet its fix did nothing */
    OUTCOME_FIXED,
    OUTCOME_OFF, /* fails either way, and the fix is switched off */
    OUTCOME_NOT_FIXED,
    OUTCOME_WORSE, /* fails only with the fixes */
    OUTCOME_COUNT
};

/* It has no pointers, because a worker process fills it in. */
struct trial {
    enum verdict without, with;
    enum outcome outcome;
    unsigned long long times_applied;
    char detail[240]; /* why it was not tried, or the line that shows a failure */
};

struct trial_conditions {
    struct launch launch;
    struct list with, without; /* changes to the environment */
    hotfix_set switched_off;   /* by the site, the user or default */
    double deadline;           /* by seconds_now, or 0 */
};

struct trial run_trial(const struct test_case *test_case,
                       const struct trial_conditions *conditions);

struct trial not_tried(const char *reason);

#endif
