/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/status/examine.h"

#include "common/settings/review.h"
#include "tool/install/target.h"
#include "tool/site/log_place.h"
#include "tool/site/own_files.h"
#include "tool/site/parameter_file.h"
#include "tool/site/search_path.h"

#include <stdlib.h>
#include <string.h>

/* Where processes differ, the earliest of these is shown. */
static const char *const states[] = {"stood-down", "not-loaded", "off",        "cannot-observe",
                                     "observing",  "active",     "not-in-use", "not-needed"};

static size_t rank_of(const char *state)
{
    for (size_t i = 0; i < COUNT_OF(states); i++)
        if (same_text(state, states[i]))
            return i;
    return 0;
}

static const char *reason_for(const char *id, const char *state, const struct report *report)
{
    enum hotfix_id fix = hotfix_find(id, strlen(id));
    const struct hotfix_entry *entry = fix == HOTFIX_COUNT ? NULL : &hotfix_catalogue[fix];
    const char *reported = reported_reason(report, id);
    if (same_text(state, "stood-down"))
        return reported[0] ? reported : report->problem;
    if (same_text(state, "not-needed"))
        return entry ? text_of("the defect is in %s", entry->releases) : "on this release";
    bool calls_ucx = fix == FIX_ucx_dynamic_windows || fix == FIX_ucx_joined_jobs;
    if (same_text(state, "off") && calls_ucx && !built_with_ucx)
        return "ompi-hotfix was built without UCX's headers";
    if (same_text(state, "off") && !strstr(reported, "hotfix_redirect_imports"))
        return "switched off by hotfix_disable";
    if (entry && entry->by_default == HOTFIX_DEFAULT_OBSERVES && same_text(state, "observing"))
        return text_of("to repair, it needs hotfix_enable=%s", id);
    if (same_text(state, "not-loaded"))
        return text_of("%s is missing or excluded on %s",
                       entry ? plugin_file(entry->plugin) : "its plugin",
                       report_field(report, "node"));
    if (entry && entry->cannot_repair && same_text(state, "observing"))
        return "it never repairs; \"ompi-hotfix explain\" has the workaround";
    if (entry && entry->way == HOTFIX_BY_CALLER && same_text(state, "active"))
        return "but not through dlsym, nor in a library opened after MPI_Init";
    return reported[0] ? reported : NULL;
}

static struct fix_status status_of_fix(const char *id, const struct survey *survey)
{
    struct fix_status worst = {id, NULL, NULL};
    for (size_t i = 0; i < survey->reports.count; i++) {
        const char *state = reported_state(&survey->reports.items[i], id);
        if (!worst.state || rank_of(state) < rank_of(worst.state))
            worst =
                (struct fix_status){id, state, reason_for(id, state, &survey->reports.items[i])};
    }
    if (!worst.state)
        return (struct fix_status){id, "not-loaded", "no process reported"};
    if (survey->bare_nodes.count &&
        (same_text(worst.state, "active") || same_text(worst.state, "observing")))
        return (struct fix_status){id, "not-loaded",
                                   text_of("missing on %s", joined(survey->bare_nodes, ", "))};
    return worst;
}

size_t count_in_state(const struct status *status, const char *state)
{
    size_t count = 0;
    for (size_t i = 0; i < status->fix_count; i++)
        count += same_text(status->fixes[i].state, state);
    return count;
}

static void judge_fixes(struct status *status)
{
    struct list ids = reported_fixes(status->survey.reports);
    for (int fix = 0; fix < HOTFIX_COUNT && !status->survey.reports.count; fix++)
        append(&ids, hotfix_catalogue[fix].id);
    status->fixes = resized(NULL, ids.count, sizeof *status->fixes);
    status->problem = survey_problem(&status->survey);
    if (!status->problem)
        status->problem = survey_shortfall(&status->survey);
    for (size_t i = 0; i < ids.count; i++) {
        struct fix_status fix = status_of_fix(ids.items[i], &status->survey);
        status->fixes[status->fix_count++] = fix;
        if (!status->problem && rank_of(fix.state) < rank_of("off"))
            status->problem = fix.reason ? fix.reason : fix.state;
    }
    if (status->problem || count_in_state(status, "active") || count_in_state(status, "observing"))
        return;
    if (count_in_state(status, "cannot-observe"))
        status->problem = "none of the fixes that are on can observe";
    else if (count_in_state(status, "off"))
        status->problem = count_in_state(status, "not-in-use")
                              ? "every fix that this job could use is switched off"
                              : "every fix that this release needs is switched off";
}

/* Returns whether there is a record. */
static bool examine_record(struct status *status, bool is_users)
{
    struct target target = target_of(&status->ompi, is_users);
    const char *again =
        text_of("ompi-hotfix install%s%s", is_users ? " --user" : "",
                installed_settings_in(target.parameter_file).observes ? " --observe" : "");
    struct record record;
    const char *note = read_record(target.record_file, &record);
    if (!note && !record_get(&record, RECORD_STATE))
        return false;
    if (!note && !same_text(record_get(&record, RECORD_STATE), "installed"))
        note = text_of("an install into %s is running or was interrupted; \"%s\" finishes it, and "
                       "uninstall takes it back",
                       target.directory, again);
    struct list names = recorded_plugins(&record);
    for (size_t i = 0; i < names.count && !note; i++)
        if (!is_as_recorded(&target, &record, names.items[i]))
            note = text_of("%s has changed or gone since it was installed; \"%s\" puts it back",
                           installed_file(&target, names.items[i]), again);
    if (!note && !status->survey.failure &&
        !search_path_lists(&status->ompi, status->survey.searched, target.directory))
        note = text_of("the plugins are installed in %s, but this job did not look there. If an "
                       "upgrade of PMIx did that, \"%s\" mends it",
                       target.directory, again);
    if (note)
        append(&status->notes, note);
    return true;
}

static void add_notes(struct status *status)
{
    const char *home = getenv("HOME");
    bool installed = examine_record(status, false);
    if (home && home[0] == '/')
        installed |= examine_record(status, true);
    if (!installed && !status->survey.directories.count)
        append(&status->notes, "the plugins are not installed; see \"ompi-hotfix install --help\"");
    if (status->plugin_version && !same_text(status->plugin_version, HOTFIX_VERSION))
        append(&status->notes, text_of("the job had version %s of the plugins, and this tool is %s",
                                       status->plugin_version, HOTFIX_VERSION));
    else if (status->plugin_version && !same_text(status->build, own_build()))
        append(&status->notes,
               text_of("the job had %s of the plugins, and this tool is build %s",
                       status->build ? text_of("build %s", status->build) : "an earlier build",
                       own_build()));
    if (survey_values(&status->survey, "mode", "repair").count > 1)
        append(&status->notes, "some processes observe and others repair");
}

static struct list problems_here;

static void note_problem_here(const char *place, const char *problem)
{
    append(&problems_here, text_of("%s%s", place, problem));
}

static void examine_settings(struct status *status)
{
    append_all(&status->setting_problems, status->survey.setting_problems);
    /* The job had our hotfix_report in place of the user's, and may have had no plugins. */
    const char *known = joined(status->setting_problems, "\n");
    hotfix_review_environment(&(struct hotfix_review){.tell = note_problem_here});
    for (size_t i = 0; i < problems_here.count; i++)
        if (!strstr(known, problems_here.items[i]))
            append(&status->setting_problems, problems_here.items[i]);
    struct list logs = survey_values(&status->survey, "log", "");
    const char *sites = installed_settings_in(target_of(&status->ompi, false).parameter_file).log;
    for (size_t i = 0; i < logs.count; i++) {
        const char *log = logs.items[i];
        const char *problem =
            is_log_directory(log) ? log_directory_problem(log, same_text(log, sites)) : NULL;
        if (problem)
            append(&status->setting_problems, problem);
    }
}

/* NULL if there was no process, or none gave a value. */
static const char *value_in_job(const struct survey *survey, const char *key, const char *otherwise)
{
    const char *values = joined(survey_values(survey, key, otherwise), " and ");
    return values[0] && !same_text(values, "none") ? values : NULL;
}

void examine(struct status *status)
{
    const struct survey *survey = &status->survey;
    if (survey->reports.count)
        status->plugin_version = report_field(&survey->reports.items[0], "version");
    status->build = value_in_job(survey, "fingerprint", "none");
    status->mode = value_in_job(survey, "mode", "repair");
    status->log = value_in_job(survey, "log", "none");
    judge_fixes(status);
    add_notes(status);
    examine_settings(status);
}
