/* ompi-hotfix status: what a job started from this environment gets. */
#include "tool/commands.h"
#include "tool/install/target.h"
#include "tool/jobs/survey.h"
#include "tool/lib/files.h"
#include "tool/lib/json.h"
#include "tool/site/own_files.h"
#include "tool/site/search_path.h"

#include <stdlib.h>
#include <string.h>

static const struct command_option ranks_option = {"ranks", "N", "the size of the job (default 2)"};

struct fix_status {
    const char *id, *state, *reason;
};

/* The collectives that another component gets instead of coll/safebasic. */
struct reach {
    const char *component;
    bool above; /* so that what it declines comes to coll/safebasic */
    struct list calls;
};

struct status {
    struct ompi ompi;
    const char *version;
    struct survey survey;
    struct fix_status *fixes;
    size_t fix_count;
    const char *problem; /* why the plugins are not active, or NULL */
    struct list notes;
};

/* Where processes differ, the earliest of these is shown. */
static const char *const states[] = {"stood-down", "not-loaded", "off", "active", "not-needed"};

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
    if (same_text(state, "stood-down"))
        return report->problem;
    if (same_text(state, "not-needed"))
        return entry ? text_of("the defect is in %s", entry->releases) : "on this release";
    bool calls_ucx = fix == FIX_ucx_dynamic_windows || fix == FIX_ucx_joined_jobs;
    if (same_text(state, "off") && calls_ucx && !built_with_ucx)
        return "ompi-hotfix was built without UCX's headers";
    if (same_text(state, "off"))
        return entry && entry->by_default == HOTFIX_DEFAULT_OFF
                   ? text_of("off by default; set hotfix_enable=%s", id)
                   : "switched off by hotfix_disable";
    if (same_text(state, "not-loaded"))
        return text_of("%s is missing or excluded on %s",
                       entry ? plugin_file(entry->plugin) : "its plugin",
                       report_field(report, "node"));
    return NULL;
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
    if (survey->bare_nodes.count && same_text(worst.state, "active"))
        return (struct fix_status){id, "not-loaded",
                                   text_of("missing on %s", joined(survey->bare_nodes, ", "))};
    return worst;
}

static size_t count_in_state(const struct status *status, const char *state)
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
    for (size_t i = 0; i < ids.count; i++) {
        struct fix_status fix = status_of_fix(ids.items[i], &status->survey);
        status->fixes[status->fix_count++] = fix;
        if (!status->problem && rank_of(fix.state) < rank_of("off"))
            status->problem = fix.reason ? fix.reason : fix.state;
    }
    if (!status->problem && !count_in_state(status, "active") && count_in_state(status, "off"))
        status->problem = "every fix that this release needs is switched off";
}

/* Returns whether there is a record. */
static bool examine_record(struct status *status, bool is_users)
{
    struct target target = target_of(&status->ompi, is_users);
    const char *again = is_users ? "ompi-hotfix install --user" : "ompi-hotfix install";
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

static const char *loaded_version(const struct status *status)
{
    const struct reports *reports = &status->survey.reports;
    return reports->count ? report_field(&reports->items[0], "version") : NULL;
}

static void add_notes(struct status *status)
{
    const char *home = getenv("HOME");
    bool installed = examine_record(status, false);
    if (home && home[0] == '/')
        installed |= examine_record(status, true);
    if (!installed && !status->survey.directories.count)
        append(&status->notes, "the plugins are not installed; see \"ompi-hotfix install --help\"");
    if (loaded_version(status) && !same_text(loaded_version(status), HOTFIX_VERSION))
        append(&status->notes, text_of("the job had version %s of the plugins, and this tool is %s",
                                       loaded_version(status), HOTFIX_VERSION));
}

static struct reach reach_of(const char *module)
{
    struct list words = split(module, " ");
    struct reach reach = {0};
    if (words.count > 2)
        reach = (struct reach){
            text_of("coll/%s", words.items[0]), same_text(words.items[1], "above"), {0}};
    for (size_t i = 2; i < words.count; i++)
        append(&reach.calls, words.items[i]);
    return reach;
}

static void print_json(const struct status *status)
{
    json_open(NULL, '{');
    json_truth("active", !status->problem);
    json_text("problem", status->problem);
    json_text("ompi_version", status->version);
    json_text("ompi_prefix", status->ompi.prefix);
    json_text("plugin_version", loaded_version(status));
    json_texts("loaded_from", status->survey.directories);
    json_texts("nodes_without_plugins", status->survey.bare_nodes);
    json_texts("notes", status->notes);
    json_open("out_of_reach", '[');
    for (size_t i = 0; i < status->survey.modules.count; i++) {
        struct reach reach = reach_of(status->survey.modules.items[i]);
        if (!reach.calls.count)
            continue;
        json_open(NULL, '{');
        json_text("component", reach.component);
        json_truth("declined_calls_repaired", reach.above);
        json_texts("calls", reach.calls);
        json_close('}');
    }
    json_close(']');
    json_open("fixes", '[');
    for (size_t i = 0; i < status->fix_count; i++) {
        json_open(NULL, '{');
        json_text("id", status->fixes[i].id);
        json_text("state", status->fixes[i].state);
        json_text("reason", status->fixes[i].reason);
        json_close('}');
    }
    json_close(']');
    json_close('}');
}

static void print_text(const struct status *status)
{
    printf("Open MPI %s in %s\n", status->version, status->ompi.prefix);
    if (loaded_version(status)) {
        printf("Plugins %s from %s\n\n", loaded_version(status),
               joined(status->survey.directories, ", "));
        for (size_t i = 0; i < status->fix_count; i++) {
            const struct fix_status *fix = &status->fixes[i];
            printf("  %-28s  %s\n", fix->id,
                   fix->reason ? text_of("%-10s  %s", fix->state, fix->reason) : fix->state);
        }
    }
    putchar('\n');
    for (size_t i = 0; i < status->survey.modules.count; i++) {
        struct reach reach = reach_of(status->survey.modules.items[i]);
        if (reach.calls.count)
            printf("Out of reach: %s gets these calls, and %s: %s.\n", reach.component,
                   reach.above ? "only those that it passes on are repaired" : "none is repaired",
                   joined(reach.calls, ", "));
    }
    for (size_t i = 0; i < status->notes.count; i++)
        printf("Note: %s.\n", status->notes.items[i]);
    if (status->problem)
        printf("NOT ACTIVE: %s\n", status->problem);
    else
        printf("ACTIVE: %zu on, %zu off, %zu not needed on this release\n",
               count_in_state(status, "active"), count_in_state(status, "off"),
               count_in_state(status, "not-needed"));
}

static int command_status(const struct options *options)
{
    int ranks = option_number(options, &ranks_option);
    struct status status = {.ompi = find_ompi(options->ompi, (struct list){0})};
    status.version = ompi_version(&status.ompi);
    struct launch launch = prepare_launch(&status.ompi, options->launcher);
    catch_interruptions();
    status.survey = run_survey(&launch, ranks, (struct list){0});
    if (interrupted())
        return EXIT_FAILURE;
    judge_fixes(&status);
    add_notes(&status);
    if (has_option(options, &json_option))
        print_json(&status);
    else
        print_text(&status);
    return status.problem ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct command status_command = {
    .name = "status",
    .run = command_status,
    .options = {{&ompi_option, &launcher_option, &ranks_option, &json_option}},
    .summary = "start a small job and report the state of each fix in it",
    .details = "Exits 0 only if the plugins are active in every process.",
};
