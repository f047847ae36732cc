#include "tool/check/findings.h"

#include "common/release.h"
#include "tool/lib/json.h"

#include <stdio.h>

static const char *const verdict_names[] = {
    [VERDICT_NONE] = "-",      [VERDICT_PASS] = "pass", [VERDICT_WRONG] = "wrong",
    [VERDICT_CRASH] = "crash", [VERDICT_HANG] = "hang", [VERDICT_ERROR] = "error",
};

static const char *const outcome_names[OUTCOME_COUNT] = {
    [OUTCOME_NOT_TRIED] = "not-tried",
    [OUTCOME_NOT_SEEN] = "not-seen",
    [OUTCOME_UNCLEAR] = "unclear",
    [OUTCOME_FIXED] = "fixed",
    [OUTCOME_OFF] = "off",
    [OUTCOME_NOT_FIXED] = "not-fixed",
    [OUTCOME_WORSE] = "worse",
};

static bool release_needs(const struct findings *findings, const struct hotfix_entry *entry)
{
    struct hotfix_release release;
    return !hotfix_release_parse(findings->version, &release) ||
           hotfix_release_in(release, entry->releases);
}

/* The weightiest trial among a fix's cases. */
static struct trial trial_of_fix(const struct findings *findings, const struct hotfix_entry *entry)
{
    const struct trial *chosen = NULL;
    for (size_t i = 0; i < findings->cases.count; i++)
        if (same_text(findings->cases.items[i].fix, entry->id) &&
            (!chosen || findings->trials[i].outcome > chosen->outcome))
            chosen = &findings->trials[i];
    if (chosen)
        return *chosen;
    if (!release_needs(findings, entry))
        return not_tried(text_of("the defect is in %s", entry->releases));
    return not_tried(findings->left_for_all ? "it has no quick case; name it, or use --all"
                                            : "it has no case for this release");
}

static size_t count_fixes(const struct findings *findings, enum outcome outcome)
{
    size_t count = 0;
    for (int fix = 0; fix < HOTFIX_COUNT; fix++)
        count += hotfix_in(findings->asked, fix) &&
                 trial_of_fix(findings, &hotfix_catalogue[fix]).outcome == outcome;
    return count;
}

static size_t count_cases(const struct findings *findings, enum outcome outcome)
{
    size_t count = 0;
    for (size_t i = 0; i < findings->cases.count; i++)
        count += findings->trials[i].outcome == outcome;
    return count;
}

static size_t count_failures(const struct findings *findings)
{
    return count_cases(findings, OUTCOME_NOT_FIXED) + count_cases(findings, OUTCOME_WORSE);
}

bool findings_are_good(const struct findings *findings)
{
    return !count_failures(findings) &&
           count_cases(findings, OUTCOME_NOT_TRIED) < findings->cases.count;
}

void print_progress(const struct findings *findings, size_t index, size_t finished)
{
    fprintf(stderr, "[%zu/%zu] %-9s  %s\n", finished, findings->cases.count,
            outcome_names[findings->trials[index].outcome], findings->cases.items[index].name);
}

static void print_table(const struct findings *findings)
{
    printf("  %-28s  %-7s  %-5s  %s\n", "FIX", "WITHOUT", "WITH", "RESULT");
    for (int fix = 0; fix < HOTFIX_COUNT; fix++) {
        const struct hotfix_entry *entry = &hotfix_catalogue[fix];
        if (!hotfix_in(findings->asked, fix))
            continue;
        struct trial trial = trial_of_fix(findings, entry);
        const char *remark = "";
        if (trial.outcome == OUTCOME_NOT_TRIED)
            remark = text_of(": %s", trial.detail);
        else if (trial.outcome == OUTCOME_NOT_SEEN && !release_needs(findings, entry))
            remark = text_of(": the defect is in %s", entry->releases);
        else if (trial.outcome == OUTCOME_FIXED && entry->by_default == HOTFIX_DEFAULT_OFF)
            remark = ", but only with hotfix_enable";
        printf("  %-28s  %-7s  %-5s  %s%s\n", entry->id, verdict_names[trial.without],
               verdict_names[trial.with], outcome_names[trial.outcome], remark);
    }
}

static void print_cases(const struct findings *findings, enum outcome outcome, const char *heading)
{
    if (count_cases(findings, outcome))
        printf("\n%s:\n", heading);
    for (size_t i = 0; i < findings->cases.count; i++)
        if (findings->trials[i].outcome == outcome)
            printf("  %s: %s\n", findings->cases.items[i].name, findings->trials[i].detail);
}

void print_findings(const struct findings *findings)
{
    printf("\nOpen MPI %s in %s\n\n", findings->version, findings->ompi->prefix);
    print_table(findings);
    print_cases(findings, OUTCOME_NOT_TRIED, "Cases that could not be tried");
    print_cases(findings, OUTCOME_UNCLEAR,
                "Cases that failed without the fixes, for no known reason");
    print_cases(findings, OUTCOME_NOT_FIXED, "Cases that FAIL with the fixes too");
    print_cases(findings, OUTCOME_WORSE, "Cases that FAIL ONLY WITH the fixes");

    size_t fixed = count_fixes(findings, OUTCOME_FIXED), off = count_fixes(findings, OUTCOME_OFF);
    size_t not_fixed = count_fixes(findings, OUTCOME_NOT_FIXED);
    printf("\nDefects found: %zu. Fixed: %zu. Not fixed: %zu. Fix switched off: %zu. "
           "Not seen: %zu. Not tried: %zu.\n",
           fixed + off + not_fixed, fixed, not_fixed, off, count_fixes(findings, OUTCOME_NOT_SEEN),
           count_fixes(findings, OUTCOME_NOT_TRIED));
    printf("Cases run: %zu. Failing with their fixes on: %zu.\n",
           findings->cases.count - count_cases(findings, OUTCOME_NOT_TRIED),
           count_failures(findings));
    if (findings->left_for_all)
        printf("With --all, %zu more would run.\n", findings->left_for_all);
    if (fixed + off + not_fixed)
        puts("\"ompi-hotfix list\" describes each defect.");
}

static void write_trial(const struct trial *trial)
{
    json_text("result", outcome_names[trial->outcome]);
    json_text("without", trial->without ? verdict_names[trial->without] : NULL);
    json_text("with", trial->with ? verdict_names[trial->with] : NULL);
    json_text("detail", trial->detail[0] ? trial->detail : NULL);
}

static void write_fixes(const struct findings *findings)
{
    json_open("fixes", '[');
    for (int fix = 0; fix < HOTFIX_COUNT; fix++) {
        const struct hotfix_entry *entry = &hotfix_catalogue[fix];
        if (!hotfix_in(findings->asked, fix))
            continue;
        struct trial trial = trial_of_fix(findings, entry);
        json_open(NULL, '{');
        json_text("id", entry->id);
        json_text("symptom", entry->symptom);
        json_truth("on_by_default", entry->by_default == HOTFIX_DEFAULT_ON);
        write_trial(&trial);
        json_close('}');
    }
    json_close(']');
}

void print_findings_as_json(const struct findings *findings)
{
    json_open(NULL, '{');
    json_truth("good", findings_are_good(findings));
    json_text("ompi_version", findings->version);
    json_text("ompi_prefix", findings->ompi->prefix);
    json_text("plugin_version", HOTFIX_VERSION);
    json_number("cases_left_for_all", findings->left_for_all);
    write_fixes(findings);
    json_open("cases", '[');
    for (size_t i = 0; i < findings->cases.count; i++) {
        json_open(NULL, '{');
        json_text("name", findings->cases.items[i].name);
        json_text("fix", findings->cases.items[i].fix);
        write_trial(&findings->trials[i]);
        json_number("times_applied", findings->trials[i].times_applied);
        json_close('}');
    }
    json_close(']');
    json_close('}');
}
