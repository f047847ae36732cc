/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/check/findings.h"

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
    [OUTCOME_KNOWN] = "known",
    [OUTCOME_NOT_FIXED] = "not-fixed",
    [OUTCOME_WORSE] = "worse",
};

/* What the cases of one defect say together. */
struct row {
    const struct defect *defect;
    struct trial trial;
    struct list forced; /* the settings of that trial's case */
    bool needed;        /* the catalogue says that this release has the defect */
};

struct rows {
    struct row *items;
    size_t count;
};

enum group {
    GROUP_OWN_SETTINGS,
    GROUP_FORCED,
    GROUP_OTHERS,
    GROUP_COUNT
};

bool is_asked(const struct findings *findings, const struct defect *defect)
{
    return !findings->named.count || (defect && contains(findings->named, defect->id));
}

static const char *why_no_case_ran(const struct findings *findings, struct row row)
{
    if (!row.needed)
        return text_of("the defect is in %s", row.defect->releases);
    return findings->left_for_all ? "it has no quick case; name it, or use --all"
                                  : "it has no case for this release";
}

/* Takes the weightiest trial, and of equal ones that which forced nothing. */
static struct row row_of(const struct findings *findings, const struct defect *defect)
{
    struct row row = {defect, .needed = hotfix_release_in(findings->release, defect->releases)};
    bool has_case = false;
    row.trial = not_tried(why_no_case_ran(findings, row));
    for (size_t i = 0; i < findings->cases.count; i++) {
        const struct trial *trial = &findings->trials[i];
        if (findings->cases.items[i].defect != defect)
            continue;
        if (!has_case || trial->outcome > row.trial.outcome ||
            (trial->outcome == row.trial.outcome && row.trial.forced && !trial->forced)) {
            row.trial = *trial;
            row.forced = findings->cases.items[i].forced;
        }
        has_case = true;
    }
    return row;
}

static struct rows rows_of(const struct findings *findings)
{
    struct rows rows = {resized(NULL, HOTFIX_COUNT + known_defect_count, sizeof *rows.items), 0};
    for (const struct defect *defect = next_defect(NULL); defect; defect = next_defect(defect))
        if (is_asked(findings, defect))
            rows.items[rows.count++] = row_of(findings, defect);
    return rows;
}

static enum group group_of(const struct row *row)
{
    if (!shows_defect(row->trial.outcome))
        return GROUP_OTHERS;
    return row->trial.forced ? GROUP_FORCED : GROUP_OWN_SETTINGS;
}

/* A failure outweighs what the catalogue says. */
static bool is_not_needed(const struct row *row)
{
    return !row->needed && row->trial.outcome <= OUTCOME_NOT_SEEN;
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

static const char *result_of(const struct findings *findings, const struct row *row)
{
    const struct defect *defect = row->defect;
    const char *name = outcome_names[row->trial.outcome];
    if (is_not_needed(row))
        return text_of("not needed: the defect is in %s", defect->releases);
    if (row->trial.outcome == OUTCOME_NOT_TRIED)
        return text_of("%s: %s", name, row->trial.detail);
    if (row->trial.outcome == OUTCOME_KNOWN)
        return "known, and not fixed";
    if (row->trial.outcome == OUTCOME_OFF && defect->by_default == HOTFIX_DEFAULT_OBSERVES)
        return "off: it needs hotfix_enable";
    if (row->trial.outcome == OUTCOME_OFF && hotfix_in(findings->observing, fix_of(defect)))
        return "off: this site only observes it";
    return name;
}

static void print_table(const struct findings *findings, struct rows rows)
{
    static const char *const headings[GROUP_COUNT] = {
        [GROUP_OWN_SETTINGS] = "Fails under this site's own settings",
        [GROUP_FORCED] = "Failed only with a forced component, algorithm or fault",
        [GROUP_OTHERS] = "Others",
    };
    printf("  %-28s  %-7s  %-5s  %s\n", "FIX", "WITHOUT", "WITH", "RESULT");
    for (enum group group = 0; group < GROUP_COUNT; group++) {
        bool is_first = true;
        for (const struct row *row = rows.items; row < rows.items + rows.count; row++) {
            if (group_of(row) != group)
                continue;
            if (is_first)
                printf("\n%s:\n", headings[group]);
            is_first = false;
            printf("  %-28s  %-7s  %-5s  %s%s\n", row->defect->id,
                   verdict_names[row->trial.without], verdict_names[row->trial.with],
                   result_of(findings, row),
                   group == GROUP_FORCED ? text_of(" (%s)", joined(row->forced, ", ")) : "");
        }
    }
}

static void print_totals(struct rows rows)
{
    size_t all[OUTCOME_COUNT] = {0}, groups[GROUP_COUNT] = {0}, not_needed = 0;
    for (const struct row *row = rows.items; row < rows.items + rows.count; row++) {
        not_needed += is_not_needed(row);
        all[row->trial.outcome] += !is_not_needed(row);
        groups[group_of(row)]++;
    }
    size_t found = groups[GROUP_OWN_SETTINGS] + groups[GROUP_FORCED];
    printf("\nDefects found: %zu. Fixed: %zu. Not fixed: %zu. Fix switched off: %zu. "
           "Not seen: %zu. Not tried: %zu.\n",
           found, all[OUTCOME_FIXED], all[OUTCOME_KNOWN] + all[OUTCOME_NOT_FIXED], all[OUTCOME_OFF],
           all[OUTCOME_NOT_SEEN], all[OUTCOME_NOT_TRIED]);
    printf("Under this site's own settings: %zu. Only when forced: %zu. "
           "Not needed on this release: %zu.\n",
           groups[GROUP_OWN_SETTINGS], groups[GROUP_FORCED], not_needed);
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
    struct rows rows = rows_of(findings);
    print_table(findings, rows);
    print_cases(findings, OUTCOME_NOT_TRIED, "Cases that could not be tried");
    print_cases(findings, OUTCOME_UNCLEAR,
                "Cases that failed without the fixes, for no known reason");
    print_cases(findings, OUTCOME_NOT_FIXED, "Cases that FAIL with the fixes too");
    print_cases(findings, OUTCOME_WORSE, "Cases that FAIL ONLY WITH the fixes");
    print_totals(rows);
    printf("Cases run: %zu. Failing with their fixes on: %zu.\n",
           findings->cases.count - count_cases(findings, OUTCOME_NOT_TRIED),
           count_failures(findings));
    if (findings->left_for_all)
        printf("With --all, %zu more would run.\n", findings->left_for_all);
    puts("\"ompi-hotfix explain ID\" describes a defect and its workaround.");
}

static void write_trial(const struct trial *trial)
{
    json_text("result", outcome_names[trial->outcome]);
    json_text("without", trial->without ? verdict_names[trial->without] : NULL);
    json_text("with", trial->with ? verdict_names[trial->with] : NULL);
    json_text("detail", trial->detail[0] ? trial->detail : NULL);
    json_truth("forced", trial->forced);
}

static void write_rows(const char *key, struct rows rows, bool of_fixes)
{
    json_open(key, '[');
    for (const struct row *row = rows.items; row < rows.items + rows.count; row++) {
        if (is_fixed(row->defect) != of_fixes)
            continue;
        json_open(NULL, '{');
        json_text("id", row->defect->id);
        json_text("symptom", row->defect->symptom);
        if (of_fixes)
            json_truth("on_by_default", row->defect->by_default == HOTFIX_DEFAULT_ON);
        json_truth("needed", row->needed);
        write_trial(&row->trial);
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
    struct rows rows = rows_of(findings);
    write_rows("fixes", rows, true);
    write_rows("known", rows, false);
    json_open("cases", '[');
    for (size_t i = 0; i < findings->cases.count; i++) {
        const struct defect *defect = findings->cases.items[i].defect;
        json_open(NULL, '{');
        json_text("name", findings->cases.items[i].name);
        json_text("fix", defect && is_fixed(defect) ? defect->id : NULL);
        json_text("known", defect && !is_fixed(defect) ? defect->id : NULL);
        write_trial(&findings->trials[i]);
        json_number("times_applied", findings->trials[i].times_applied);
        json_close('}');
    }
    json_close(']');
    json_close('}');
}
