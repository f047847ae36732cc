/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi-hotfix install: try the plugins in a job, put them in place, and prove it with a plain job.
 */
#include "tool/commands.h"
#include "tool/install/sharing.h"
#include "tool/install/transaction.h"
#include "tool/lib/files.h"
#include "tool/site/log_place.h"
#include "tool/site/own_files.h"
#include "tool/site/search_path.h"

#include <stdlib.h>

static const struct command_option keep_mode_option = {
    "keep-mode", NULL, "go on observing or repairing, as the last install chose"};

static void require_writable(const char *directory, const struct target *target)
{
    const char *obstacle = why_unwritable(directory);
    if (obstacle)
        fail(EXIT_FAILURE, "%s. Nothing was changed.%s", obstacle,
             target->is_users ? ""
                              : "\nWithout write access, use \"ompi-hotfix install --user\" or "
                                "\"ompi-hotfix run\".");
}

/* No other job sees plugins that stand down here, or break jobs. */
static struct survey try_plugins(const struct ompi *ompi, const struct launch *launch)
{
    struct list environment = without_search_path();
    if (!ompi->search_path_forced)
        append(&environment,
               text_of(SEARCH_PATH_VARIABLE "=%s",
                       search_path_with_plugins(ompi, current_search_path(ompi), true)));
    struct survey trial = run_survey(launch, 0, environment);
    const char *problem = ompi->search_path_forced ? trial.failure : survey_problem(&trial);
    if (problem) {
        complain("%s\nNothing was changed.", problem);
        end_if_interrupted();
        exit(EXIT_FAILURE);
    }
    return trial;
}

/* Another line, or the same file on another node, may say otherwise. */
static bool has_value(const struct survey *proof, const char *key, const char *wanted)
{
    const char *found = joined(survey_values(proof, key, "none"), " and ");
    if (same_text(found, wanted))
        return true;
    for (size_t i = 0; i < proof->setting_problems.count; i++)
        complain("%s", proof->setting_problems.items[i]);
    return complain("a plain job has hotfix_%s = %s, and not %s. Remove the line that sets it so "
                    "from Open MPI's parameter files.",
                    key, found, wanted);
}

static void describe_proof(const struct survey *proof)
{
    const struct report *report = &proof->reports.items[0];
    struct list fixes = reported_fixes(proof->reports);
    bool observes = same_text(report_field(report, "mode"), "observe");
    const char *state = observes ? "observing" : "active";
    int working = 0;
    for (size_t i = 0; i < fixes.count; i++)
        working += same_text(reported_state(report, fixes.items[i]), state);
    printf("A plain job loaded the plugins, with %d of %zu fixes %s.\n", working, fixes.count,
           state);
    if (observes)
        puts("Jobs are not repaired, since hotfix_mode is observe.");
    if (report_field(report, "log")[0])
        printf("Jobs are logged in %s\n", report_field(report, "log"));
    if (survey_shortfall(proof))
        printf("Note: %s.\n", survey_shortfall(proof));
    for (size_t i = 0; i < proof->setting_problems.count; i++)
        printf("Setting: %s\n", proof->setting_problems.items[i]);
}

static struct survey survey_plain_job(const struct launch *launch)
{
    struct list plain = without_search_path();
    append_all(&plain,
               split("OMPI_MCA_hotfix_mode OMPI_MCA_hotfix_observe OMPI_MCA_hotfix_log", " "));
    return run_survey(launch, 0, plain);
}

static struct list working_fixes(const struct survey *survey)
{
    struct list working = {0}, fixes = reported_fixes(survey->reports);
    struct list states = split("active observing cannot-observe not-in-use", " ");
    for (size_t i = 0; i < fixes.count; i++)
        if (contains(states, reported_state(&survey->reports.items[0], fixes.items[i])))
            append(&working, fixes.items[i]);
    return working;
}

static const char *only_in(struct list fixes, struct list others)
{
    struct list rest = {0};
    for (size_t i = 0; i < fixes.count; i++)
        if (!contains(others, fixes.items[i]))
            append(&rest, fixes.items[i]);
    return rest.count ? joined(rest, ", ") : "no fix";
}

/* Says nothing if jobs have no fixes today. */
static void describe_upgrade(const struct launch *launch, const struct survey *trial)
{
    struct survey today = survey_plain_job(launch);
    struct list before = working_fixes(&today), after = working_fixes(trial);
    if (before.count)
        printf("The upgrade adds: %s\nThe upgrade loses: %s\n", only_in(after, before),
               only_in(before, after));
}

static bool prove(const struct launch *launch, const struct target *target,
                  struct installed_settings asked)
{
    struct survey proof = survey_plain_job(launch);
    const char *problem = survey_problem(&proof);
    if (problem)
        return complain("with the plugins in place, %s", problem);
    for (size_t i = 0; i < proof.directories.count; i++)
        if (!same_file(proof.directories.items[i], target->directory))
            return complain("jobs take the plugins from %s, which comes before %s",
                            proof.directories.items[i], target->directory);
    if ((asked.observes && !has_value(&proof, "mode", "observe")) ||
        (asked.log[0] && !has_value(&proof, "log", asked.log)))
        return false;
    describe_proof(&proof);
    return true;
}

static bool carry_out(struct transaction *transaction, const struct launch *launch,
                      struct installed_settings asked)
{
    const struct target *target = transaction->target;
    if (transaction->plan->comment_in)
        require_writable(parent_of(transaction->plan->comment_in), target);
    if (plan_changes_settings(transaction->plan))
        require_writable(parent_of(target->parameter_file), target);
    print_plan(transaction->plan, target, "");
    if (transaction_apply(transaction) && prove(launch, target, asked) &&
        transaction_commit(transaction))
        return true;
    if (transaction_roll_back(transaction))
        return complain("the changes were taken back, and Open MPI is as it was.");
    return complain("the changes could not all be taken back. Remove the cause, then run "
                    "\"ompi-hotfix uninstall\" or install again.");
}

static struct installed_settings settings_for(const struct options *options, const char *log,
                                              const struct target *target)
{
    struct installed_settings settings = installed_settings_in(target->parameter_file);
    if (!has_option(options, &keep_mode_option))
        settings.observes = has_option(options, &observe_option);
    if (log)
        settings.log = log;
    return settings;
}

static int command_install(const struct options *options)
{
    bool dry_run = has_option(options, &dry_run_option);
    const char *log = log_place_of(options);
    if (has_option(options, &observe_option) && has_option(options, &keep_mode_option))
        fail(EXIT_USAGE, "install takes --observe or --keep-mode, not both");
    struct ompi ompi = find_ompi(options->ompi, without_search_path());
    const char *version = ompi_version(&ompi);
    require_series(&ompi, version);
    struct target target = target_of(&ompi, has_option(options, &user_option));
    target.is_shared = has_option(options, &shared_option) || may_be_shared(&target);
    struct launch launch = prepare_launch(&ompi, options->launcher);
    if (!dry_run)
        require_writable(target.directory, &target);

    catch_interruptions();
    lock_target(&target);
    struct transaction transaction = {.target = &target};
    const char *damage = read_record(target.record_file, &transaction.before);
    if (damage)
        fail(EXIT_FAILURE, "%s\nNothing was changed.", damage);
    struct survey trial = try_plugins(&ompi, &launch);
    struct plan plan =
        make_plan(&ompi, &target, &transaction.before, &trial, settings_for(options, log, &target));
    transaction.plan = &plan;

    struct installed_settings asked = {has_option(options, &observe_option), log ? log : ""};
    bool is_current = plan_is_empty(&plan) &&
                      same_text(record_get(&transaction.before, RECORD_STATE), "installed");
    if (is_current)
        puts("Nothing needs to change.");
    if (plan.plugins.count && !ompi.search_path_forced &&
        (plan.foreign.count || record_get(&transaction.before, RECORD_STATE)))
        describe_upgrade(&launch, &trial);
    if (dry_run) {
        print_plan(&plan, &target, "would ");
        const char *obstacle = is_current ? NULL : why_unwritable(target.directory);
        if (obstacle)
            complain("note that you %s", obstacle);
        return EXIT_SUCCESS;
    }
    if (is_current ? !prove(&launch, &target, asked) : !carry_out(&transaction, &launch, asked))
        return EXIT_FAILURE;
    keep_own_plugins_alive(&target);
    printf("ompi-hotfix %s is installed for Open MPI %s in %s\n", HOTFIX_VERSION, version,
           target.directory);
    if (target.is_users)
        printf("Every Open MPI %s of yours gets them. Other series need an install --user of their "
               "own.\n",
               chosen_series());
    return EXIT_SUCCESS;
}

const struct command install_command = {
    .name = "install",
    .run = command_install,
    .options = {{&ompi_option, &observe_option, &keep_mode_option, &log_option, &user_option,
                 &dry_run_option, &shared_option, &launcher_option}},
    .summary = "put the plugins into Open MPI, so that every new job has them",
    .details = "Tries the plugins in a job first, records each change, and proves the result with "
               "another\n"
               "job. If anything fails, it takes its changes back. Run it again to upgrade, or to\n"
               "change the mode: without --observe, jobs are repaired. The log stays until --log "
               "changes it.",
};
