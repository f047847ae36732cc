/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/check/trial.h"

#include "tool/jobs/reports.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* How long a step may take before it counts as a hang, in seconds. */
enum {
    SHORT_STALL = 4,
    LONG_STALL = 20
};

enum side {
    WITHOUT_FIXES,
    WITH_FIXES
};

static struct job job_of(const struct test_case *test_case, struct launch launch)
{
    const char *script = directive(test_case, "@launcher");
    if (script) {
        launch.launcher = split(script, ":");
        launch.launcher.items[0] = text_of("%s/%s", launch.programs, launch.launcher.items[0]);
        launch.is_local = true;
    }
    struct job job =
        job_for(&launch, test_case->ranks, "reproduce", directive(test_case, "@preload"));
    append_all(&job.command, test_case->command);
    for (size_t i = 0; i < test_case->settings.count; i++)
        if (test_case->settings.items[i][0] != '@')
            append(&job.environment, test_case->settings.items[i]);
    job.limit = time_limit(test_case);
    return job;
}

static struct ending run_once(const struct test_case *test_case,
                              const struct trial_conditions *conditions, enum side side,
                              const char *patience)
{
    static const char out_of_time[] = "the quick check ran out of time; name it, or use --all";
    struct job job = job_of(test_case, conditions->launch);
    if (directive(test_case, "@files"))
        job.files_in = conditions->files.directory;
    append_all(&job.environment, side == WITH_FIXES ? conditions->with : conditions->without);
    if (!getenv("REPRODUCE_STALL") && !directive(test_case, "REPRODUCE_STALL"))
        append_all(&job.environment, split(patience, " "));

    double left = conditions->deadline - seconds_now();
    bool hurried = conditions->deadline > 0 && left < job.limit;
    if (hurried && left <= 0)
        return (struct ending){.detail = out_of_time};
    if (hurried)
        job.limit = left;
    struct job_result result = run_job(&job);
    if (hurried && result.status == JOB_TIMED_OUT)
        return (struct ending){.detail = out_of_time};
    return ending_of(test_case, result);
}

static struct ending run_patiently(const struct test_case *test_case,
                                   const struct trial_conditions *conditions, enum side side)
{
    return run_once(test_case, conditions, side, text_of("REPRODUCE_STALL=%d", LONG_STALL));
}

/* A hang that the case states is cut short. If a rank was only slow to set up, it tries again. */
static struct ending run_to_fail(const struct test_case *test_case,
                                 const struct trial_conditions *conditions, enum side side)
{
    if (!contains(test_case->ways, "hang"))
        return run_patiently(test_case, conditions, side);
    const char *patience = test_case->ways.count == 1
                               ? text_of("REPRODUCE_STALL=%d REPRODUCE_EXPECT_HANG=1", LONG_STALL)
                               : text_of("REPRODUCE_STALL=%d", SHORT_STALL);
    struct ending ending = run_once(test_case, conditions, side, patience);
    bool is_early = ending.verdict == VERDICT_HANG && !ending.as_stated;
    return is_early ? run_patiently(test_case, conditions, side) : ending;
}

struct trial not_tried(const char *reason)
{
    struct trial trial = {0};
    snprintf(trial.detail, sizeof trial.detail, "%s", reason);
    return trial;
}

/* Whether the job with the fixes should pass. */
static bool is_repaired_in_job(const struct test_case *test_case,
                               const struct trial_conditions *conditions)
{
    const struct defect *defect = test_case->defect;
    if (!defect || !is_repaired(defect))
        return !defect;
    bool case_enables_it = directive(test_case, "OMPI_MCA_hotfix_enable") &&
                           defect->by_default == HOTFIX_DEFAULT_OBSERVES;
    return case_enables_it || !hotfix_in(conditions->off_in_jobs, fix_of(defect));
}

/* A guard has no fix of its own, but may meet another case's defect. */
static unsigned long long times_applied_in(const struct test_case *test_case, struct ending ending)
{
    if (ending.verdict == VERDICT_NONE)
        return 0;
    struct reports reports = reports_in(ending.result.output);
    if (test_case->defect)
        return times_applied(reports, test_case->defect->id);
    unsigned long long total = 0;
    for (int fix = 0; fix < HOTFIX_COUNT; fix++)
        total += times_applied(reports, hotfix_catalogue[fix].id);
    return total;
}

static enum outcome outcome_if_unrepaired(const struct test_case *test_case, struct ending without,
                                          struct ending with)
{
    bool is_race = contains(test_case->ways, "pass");
    if (without.as_stated || (is_race && with.as_stated))
        return is_repaired(test_case->defect) ? OUTCOME_OFF : OUTCOME_KNOWN;
    return without.verdict == VERDICT_PASS ? OUTCOME_WORSE : OUTCOME_UNCLEAR;
}

static enum outcome outcome_of(const struct test_case *test_case,
                               const struct trial_conditions *conditions, struct ending without,
                               struct ending with)
{
    const struct defect *defect = test_case->defect;
    if (with.verdict == VERDICT_PASS && without.verdict == VERDICT_PASS)
        return OUTCOME_NOT_SEEN;
    if (defect && with.verdict != VERDICT_PASS && without.verdict != VERDICT_PASS &&
        !with.reached && !without.reached && without.verdict != VERDICT_NONE)
        return OUTCOME_NOT_TRIED;
    if (!is_repaired_in_job(test_case, conditions))
        return outcome_if_unrepaired(test_case, without, with);
    if (with.verdict != VERDICT_PASS)
        return without.verdict == VERDICT_PASS ? OUTCOME_WORSE : OUTCOME_NOT_FIXED;
    if (!without.as_stated || !times_applied_in(test_case, with))
        return OUTCOME_UNCLEAR;
    return defect && hotfix_in(conditions->idle_at_site, fix_of(defect)) ? OUTCOME_OFF
                                                                         : OUTCOME_FIXED;
}

/* Runs the program again with the components and algorithms that the site's settings choose. It may
 * meet another defect there, so the other fixes must leave the failure, or its own must act. */
static bool fails_unforced(const struct test_case *test_case,
                           const struct trial_conditions *conditions)
{
    if (!test_case->forced.count || needs_injected_fault(test_case))
        return !test_case->forced.count;
    struct test_case unforced = *test_case;
    unforced.settings = test_case->unforced_settings;
    if (!is_repaired_in_job(test_case, conditions))
        return run_to_fail(&unforced, conditions, WITH_FIXES).as_stated;
    return run_to_fail(&unforced, conditions, WITHOUT_FIXES).as_stated &&
           times_applied_in(test_case, run_patiently(&unforced, conditions, WITH_FIXES)) > 0;
}

struct trial run_trial(const struct test_case *test_case, const struct trial_conditions *conditions)
{
    bool should_pass = is_repaired_in_job(test_case, conditions);
    struct ending with = should_pass ? run_patiently(test_case, conditions, WITH_FIXES)
                                     : run_to_fail(test_case, conditions, WITH_FIXES);
    if (with.verdict == VERDICT_NONE)
        return not_tried(with.detail);

    /* If the fix had nothing to do, a busy machine must not pass for a defect. */
    unsigned long long applied = times_applied_in(test_case, with);
    struct ending without = applied || !should_pass
                                ? run_to_fail(test_case, conditions, WITHOUT_FIXES)
                                : run_patiently(test_case, conditions, WITHOUT_FIXES);
    if (without.verdict == VERDICT_NONE && (with.verdict == VERDICT_PASS || !should_pass))
        return not_tried(without.detail);

    struct trial trial = {without.verdict, with.verdict, .times_applied = applied,
                          .outcome = outcome_of(test_case, conditions, without, with)};
    if (trial.outcome == OUTCOME_NOT_TRIED)
        return not_tried(text_of("it fails before it comes to the defect: %s", without.detail));
    if (shows_defect(trial.outcome))
        trial.forced = !fails_unforced(test_case, conditions);
    snprintf(trial.detail, sizeof trial.detail, "%s",
             with.verdict == VERDICT_PASS ? without.detail : with.detail);
    return trial;
}
