/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi-hotfix status: what a job started from this environment gets. */
#include "tool/commands.h"
#include "tool/lib/json.h"
#include "tool/site/own_files.h"
#include "tool/status/examine.h"

#include <stdlib.h>
#include <string.h>

static const struct command_option ranks_option = {"ranks", "N", "the size of the job (default 2)"};

/* The collectives that another component gets instead of coll/safebasic. */
struct reach {
    const char *component;
    bool above; /* so that what it declines comes to coll/safebasic */
    struct list calls;
};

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
    json_text("plugin_version", status->plugin_version);
    json_text("plugin_build", status->build);
    json_text("tool_build", own_build());
    json_text("mode", status->mode);
    json_text("log", status->log);
    json_texts("loaded_from", status->survey.directories);
    json_texts("nodes_without_plugins", status->survey.bare_nodes);
    json_texts("notes", status->notes);
    json_texts("setting_problems", status->setting_problems);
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

static void print_totals(const struct status *status)
{
    static const char *const rarer[][2] = {{"observing", "observing"},
                                           {"cannot-observe", "unable to observe"},
                                           {"not-in-use", "not in use"}};
    size_t active = count_in_state(status, "active");
    printf("%s: %zu on, %zu off, %zu not needed on this release",
           !active && count_in_state(status, "observing") ? "OBSERVING" : "ACTIVE", active,
           count_in_state(status, "off"), count_in_state(status, "not-needed"));
    for (size_t i = 0; i < COUNT_OF(rarer); i++)
        if (count_in_state(status, rarer[i][0]))
            printf(", %zu %s", count_in_state(status, rarer[i][0]), rarer[i][1]);
    putchar('\n');
}

static void print_text(const struct status *status)
{
    printf("Open MPI %s in %s\n", status->version, status->ompi.prefix);
    if (status->plugin_version) {
        printf("Plugins %s from %s\n", status->plugin_version,
               joined(status->survey.directories, ", "));
        printf("Build: %s\nMode: %s\nLog: %s\n\n", status->build ? status->build : "unknown",
               status->mode, status->log ? status->log : "none");
        for (size_t i = 0; i < status->fix_count; i++) {
            const struct fix_status *fix = &status->fixes[i];
            /* The last line gives a reason that many fixes may share. */
            bool explain =
                fix->reason && !(same_text(fix->state, "stood-down") && status->problem &&
                                 strstr(status->problem, fix->reason));
            printf("  %-28s  %s\n", fix->id,
                   explain ? text_of("%-14s  %s", fix->state, fix->reason) : fix->state);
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
    for (size_t i = 0; i < status->setting_problems.count; i++)
        printf("Setting: %s\n", status->setting_problems.items[i]);
    if (status->problem)
        printf("NOT ACTIVE: %s\n", status->problem);
    else
        print_totals(status);
}

static int command_status(const struct options *options)
{
    int ranks = option_number(options, &ranks_option);
    struct status status = {.ompi = find_ompi(options->ompi, (struct list){0})};
    status.version = ompi_version(&status.ompi);
    /* A single set is tried on any series, where its plugins say why they stand down. */
    if (served_series().count > 1 || contains(served_series(), series_of_version(status.version)))
        require_series(&status.ompi, status.version);
    struct launch launch = prepare_launch(&status.ompi, options->launcher);
    catch_interruptions();
    status.survey = run_survey(&launch, ranks, (struct list){0});
    if (interrupted())
        return EXIT_FAILURE;
    examine(&status);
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
    .details = "Also shows the mode, the log, and any setting that cannot work.\n"
               "Exits 0 only if the plugins repair or observe in every process.",
};
