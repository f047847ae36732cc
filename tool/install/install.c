/* ompi-hotfix install: try the plugins in a job, put them in place, and prove it with a plain job.
 */
#include "tool/commands.h"
#include "tool/install/sharing.h"
#include "tool/install/transaction.h"
#include "tool/lib/files.h"
#include "tool/site/own_files.h"
#include "tool/site/search_path.h"

#include <stdlib.h>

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

static bool prove(const struct launch *launch, const struct target *target)
{
    struct survey proof = run_survey(launch, 0, without_search_path());
    const char *problem = survey_problem(&proof);
    if (problem)
        return complain("with the plugins in place, %s", problem);
    for (size_t i = 0; i < proof.directories.count; i++)
        if (!same_file(proof.directories.items[i], target->directory))
            return complain("jobs take the plugins from %s, which comes before %s",
                            proof.directories.items[i], target->directory);

    struct list fixes = reported_fixes(proof.reports);
    int active = 0;
    for (size_t i = 0; i < fixes.count; i++)
        active += same_text(reported_state(&proof.reports.items[0], fixes.items[i]), "active");
    printf("A plain job loaded the plugins, with %d of %zu fixes active.\n", active, fixes.count);
    return true;
}

static bool carry_out(struct transaction *transaction, const struct launch *launch)
{
    const struct target *target = transaction->target;
    if (transaction->plan->comment_in)
        require_writable(parent_of(transaction->plan->comment_in), target);
    print_plan(transaction->plan, target, "");
    if (transaction_apply(transaction) && prove(launch, target) && transaction_commit(transaction))
        return true;
    if (transaction_roll_back(transaction))
        return complain("the changes were taken back, and Open MPI is as it was.");
    return complain("the changes could not all be taken back. Remove the cause, then run "
                    "\"ompi-hotfix uninstall\" or install again.");
}

static int command_install(const struct options *options)
{
    bool dry_run = has_option(options, &dry_run_option);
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
    struct plan plan = make_plan(&ompi, &target, &transaction.before, &trial);
    transaction.plan = &plan;

    bool is_current = plan_is_empty(&plan) &&
                      same_text(record_get(&transaction.before, RECORD_STATE), "installed");
    if (is_current)
        puts("Nothing needs to change.");
    if (dry_run) {
        print_plan(&plan, &target, "would ");
        const char *obstacle = is_current ? NULL : why_unwritable(target.directory);
        if (obstacle)
            complain("note that you %s", obstacle);
        return EXIT_SUCCESS;
    }
    if (is_current ? !prove(&launch, &target) : !carry_out(&transaction, &launch))
        return EXIT_FAILURE;
    keep_own_plugins_alive(&target);
    printf("ompi-hotfix %s is installed for Open MPI %s in %s\n", HOTFIX_VERSION, version,
           target.directory);
    if (target.is_users)
        printf("Every Open MPI of yours reads that directory. In any but %s the plugins stand "
               "down, with a message.\n",
               built_for_series);
    return EXIT_SUCCESS;
}

const struct command install_command = {
    .name = "install",
    .run = command_install,
    .options = {{&ompi_option, &user_option, &dry_run_option, &shared_option, &launcher_option}},
    .summary = "put the plugins into Open MPI, so that every new job has them",
    .details = "Tries the plugins in a job first, records each change, and proves the result with "
               "another\n"
               "job. If anything fails, it takes its changes back. Run it again to upgrade.",
};
