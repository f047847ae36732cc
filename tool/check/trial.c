#include "tool/check/trial.h"

#include "tool/jobs/reports.h"

#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* How long a step may take before it counts as a hang, in seconds. */
enum {
    SHORT_STALL = 2,
    LONG_STALL = 20
};

struct run {
    enum verdict verdict;
    const char *detail;
    struct job_result result;
};

/* The first of these that the output shows decides. A launcher may label each line. */
#define LINE_START "^([^ ]*[]:>] ?)?"
static const struct sign {
    const char *pattern;
    enum verdict verdict;
} signs[] = {
    {LINE_START "CANNOT RUN.*", VERDICT_NONE},
    {LINE_START "WRONG.*", VERDICT_WRONG},
    {"(Caught signal|Signal: |Assertion|exited on signal (6|7|11)).*", VERDICT_CRASH},
    {LINE_START "HANG.*", VERDICT_HANG},
    {LINE_START "ERROR.*", VERDICT_ERROR},
};

static const char *matching_line(const char *output, const char *pattern)
{
    regex_t expression;
    regmatch_t match;
    if (regcomp(&expression, pattern, REG_EXTENDED | REG_NEWLINE) != 0)
        fail(EXIT_FAILURE, "out of memory");
    bool found = regexec(&expression, output, 1, &match, 0) == 0;
    regfree(&expression);
    return found ? text_of("%.*s", (int)(match.rm_eo - match.rm_so), output + match.rm_so) : NULL;
}

static struct run judge(const struct test_case *test_case, struct job_result result)
{
    const char *words = matching_line(result.output, "[[:alpha:]].*");
    const char *needed = directive(test_case, "@output");
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        const char *line = matching_line(result.output, signs[i].pattern);
        if (line && (signs[i].verdict == VERDICT_NONE || !needed || strstr(result.output, needed)))
            return (struct run){signs[i].verdict, line, result};
    }
    if (result.status == JOB_CANNOT_MAKE_NAMESPACES || result.status == JOB_NOT_STARTED)
        return (struct run){VERDICT_NONE, words ? words : "the job could not be started", result};
    if (needed && !strstr(result.output, needed))
        return (struct run){VERDICT_NONE, "the case could not set itself up", result};
    if (result.status == JOB_TIMED_OUT)
        return (struct run){VERDICT_HANG, "stopped at its time limit", result};
    if (result.status == 0 && matching_line(result.output, LINE_START "PASS"))
        return (struct run){VERDICT_PASS, "", result};
    return (struct run){VERDICT_ERROR,
                        text_of("exit status %d: %s", result.status, words ? words : ""), result};
}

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

static struct run run_once(const struct test_case *test_case,
                           const struct trial_conditions *conditions, bool with_fixes, int stall)
{
    static const char out_of_time[] = "the quick check ran out of time; name the fix, or use --all";
    struct job job = job_of(test_case, conditions->launch);
    append_all(&job.environment, with_fixes ? conditions->with : conditions->without);
    if (!getenv("REPRODUCE_STALL") && !directive(test_case, "REPRODUCE_STALL"))
        append(&job.environment, text_of("REPRODUCE_STALL=%d", stall));

    double left = conditions->deadline - seconds_now();
    bool hurried = conditions->deadline > 0 && left < job.limit;
    if (hurried && left <= 0)
        return (struct run){.detail = out_of_time};
    if (hurried)
        job.limit = left;
    struct job_result result = run_job(&job);
    if (hurried && result.status == JOB_TIMED_OUT)
        return (struct run){.detail = out_of_time};
    return judge(test_case, result);
}

struct trial not_tried(const char *reason)
{
    struct trial trial = {0};
    snprintf(trial.detail, sizeof trial.detail, "%s", reason);
    return trial;
}

static bool is_switched_off(const struct test_case *test_case,
                            const struct trial_conditions *conditions)
{
    const char *fix = test_case->fix;
    if (!fix)
        return false;
    enum hotfix_id id = hotfix_find(fix, strlen(fix));
    bool case_enables_it = directive(test_case, "OMPI_MCA_hotfix_enable") &&
                           hotfix_catalogue[id].by_default == HOTFIX_DEFAULT_OFF;
    return hotfix_in(conditions->switched_off, id) && !case_enables_it;
}

/* A guard has no fix of its own, but may meet another case's defect. */
static unsigned long long times_applied_in(const struct test_case *test_case,
                                           struct reports reports)
{
    if (test_case->fix)
        return times_applied(reports, test_case->fix);
    unsigned long long total = 0;
    for (int fix = 0; fix < HOTFIX_COUNT; fix++)
        total += times_applied(reports, hotfix_catalogue[fix].id);
    return total;
}

static enum outcome outcome_of(const struct trial *trial, bool is_off)
{
    if (trial->with == VERDICT_PASS && trial->without == VERDICT_PASS)
        return OUTCOME_NOT_SEEN;
    if (trial->with == VERDICT_PASS)
        return trial->times_applied ? OUTCOME_FIXED : OUTCOME_UNCLEAR;
    if (is_off)
        return OUTCOME_OFF;
    return trial->without == VERDICT_PASS ? OUTCOME_WORSE : OUTCOME_NOT_FIXED;
}

struct trial run_trial(const struct test_case *test_case, const struct trial_conditions *conditions)
{
    bool is_off = is_switched_off(test_case, conditions);
    struct run with = run_once(test_case, conditions, true, LONG_STALL);
    if (with.verdict == VERDICT_NONE)
        return not_tried(with.detail);
    unsigned long long applied = times_applied_in(test_case, reports_in(with.result.output));

    /* Many cases hang without their fix. If it acted, a step that outlasts the whole fixed job is
     * evidence enough; otherwise a busy machine must not pass for a defect. */
    int stall = test_case->fix && applied ? SHORT_STALL + (int)with.result.seconds : LONG_STALL;
    struct run without = run_once(test_case, conditions, false, stall);
    if (without.verdict == VERDICT_NONE && with.verdict == VERDICT_PASS)
        return not_tried(without.detail);

    struct trial trial = {without.verdict, with.verdict, OUTCOME_NOT_TRIED, applied, ""};
    trial.outcome = outcome_of(&trial, is_off);
    snprintf(trial.detail, sizeof trial.detail, "%s",
             with.verdict == VERDICT_PASS ? without.detail : with.detail);
    return trial;
}
