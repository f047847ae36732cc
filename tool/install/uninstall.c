/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi-hotfix uninstall. It starts no job, so it works on an install whose jobs do not. */
#include "tool/commands.h"
#include "tool/install/files_to_install.h"
#include "tool/install/sharing.h"
#include "tool/install/undo.h"
#include "tool/jobs/job.h"
#include "tool/lib/files.h"
#include "tool/site/own_files.h"

#include <stdlib.h>

static const struct command_option purge_option = {
    "purge", NULL, "also remove what is kept for jobs on other nodes"};

static void explain_absence(const struct target *target)
{
    printf("ompi-hotfix is not installed in %s\n", target->directory);
    for (int plugin = 0; plugin < HOTFIX_PLUGIN_COUNT; plugin++)
        if (is_present(installed_file(target, plugin_file(plugin))))
            printf("%s stays, since install did not put it there\n",
                   installed_file(target, plugin_file(plugin)));
    if (!target->is_users && getenv("HOME") &&
        exists(text_of("%s/.openmpi/components/ompi-hotfix/record", getenv("HOME"))))
        puts("To remove the copy in your home directory: ompi-hotfix uninstall --user");
}

static void require_writable(const struct target *target, const struct record *record)
{
    const char *obstacle = why_unwritable(target->directory);
    struct list edited = {0};
    append_all(&edited, record->values[RECORD_COMMENTED]);
    append_all(&edited, record->values[RECORD_CONFIGURED]);
    for (size_t i = 0; i < edited.count && !obstacle; i++)
        if (exists(edited.items[i]))
            obstacle = why_unwritable(parent_of(edited.items[i]));
    if (obstacle)
        fail(EXIT_FAILURE, "%s. Nothing was changed.", obstacle);
}

static bool must_spare_other_nodes(const struct options *options, const struct target *target)
{
    if (has_option(options, &purge_option) && has_option(options, &shared_option))
        fail(EXIT_USAGE, "--shared keeps the files that --purge removes; give only one of them");
    return !has_option(options, &purge_option) &&
           (has_option(options, &shared_option) || may_be_shared(target));
}

static bool keep_plugins_alive(const struct target *target, const struct record *record)
{
    struct list names = recorded_plugins(record);
    for (size_t i = 0; i < names.count; i++)
        if (!keep_versions_alive(target, names.items[i]))
            return false;
    return true;
}

static void explain_leftovers(const struct target *target)
{
    printf("Jobs on other nodes may still have the old files, so they stay, unused, in %s\n"
           "When those jobs have ended, you can run: ompi-hotfix uninstall%s --purge\n",
           target->store, target->is_users ? " --user" : "");
}

/* With --user and --ompi: the recorded files of that series' set. False if no other set would be
 * left, so that everything is to go. */
static bool leaves_other_sets(const struct options *options, const struct record *record,
                              struct list *doomed)
{
    if (!options->ompi || !has_option(options, &user_option))
        return false;
    struct list names = recorded_plugins(record), in_sets = {0};
    for (size_t i = 0; i < names.count; i++)
        if (series_of_file(names.items[i]))
            append(&in_sets, names.items[i]);
    if (!in_sets.count)
        return false;
    struct ompi ompi = find_ompi(options->ompi, (struct list){0});
    choose_series(series_of_version(ompi_version(&ompi)));
    for (size_t i = 0; i < in_sets.count; i++)
        if (same_text(series_of_file(in_sets.items[i]), chosen_series()))
            append(doomed, in_sets.items[i]);
    return doomed->count < in_sets.count;
}

static int remove_set(const struct target *target, const struct record *record, struct list names,
                      enum undo_mode mode)
{
    if (!undo_some_plugins(target, record, names, mode))
        fail(EXIT_FAILURE, "not everything is undone. Remove the cause and run uninstall again.");
    if (mode != UNDO_DRY_RUN)
        printf("%s has no plugins for Open MPI %s now. Those for other series stay.\n",
               target->directory, chosen_series());
    return EXIT_SUCCESS;
}

static int command_uninstall(const struct options *options)
{
    /* A user's copy can outlive the Open MPI that it was for. */
    bool is_users = has_option(options, &user_option);
    struct ompi ompi = is_users ? (struct ompi){0} : find_ompi(options->ompi, (struct list){0});
    struct target target = target_of(&ompi, is_users);
    catch_interruptions();
    lock_target(&target);
    target.is_shared = must_spare_other_nodes(options, &target);
    if (!exists(target.store) || (target.is_shared && !exists(target.record_file))) {
        explain_absence(&target);
        if (exists(target.store))
            explain_leftovers(&target);
        return EXIT_SUCCESS;
    }

    struct record record, leftovers;
    const char *damage = read_record(target.record_file, &record);
    if (!damage)
        damage = read_leftovers(&target, &record, &leftovers);
    if (damage)
        fail(EXIT_FAILURE, "%s\nNothing was changed.", damage);
    struct list set = {0};
    bool is_partial = leaves_other_sets(options, &record, &set);
    if (is_partial && has_option(options, &dry_run_option))
        return remove_set(&target, &record, set, UNDO_DRY_RUN);
    if (has_option(options, &dry_run_option))
        return undo_everything(&target, &record, UNDO_DRY_RUN) ? EXIT_SUCCESS : EXIT_FAILURE;
    require_writable(&target, &record);
    if (target.is_shared && !keep_plugins_alive(&target, &record))
        fail(EXIT_FAILURE, "Nothing was changed.");
    if (is_partial)
        return remove_set(&target, &record, set, UNDO_ALOUD);
    if (!undo_everything(&target, &record, UNDO_ALOUD))
        fail(EXIT_FAILURE, "not everything is undone. Remove the cause and run uninstall again.");
    printf("ompi-hotfix is uninstalled from %s\n", target.directory);
    if (target.is_shared)
        explain_leftovers(&target);
    return EXIT_SUCCESS;
}

const struct command uninstall_command = {
    .name = "uninstall",
    .run = command_uninstall,
    .options = {{&ompi_option, &user_option, &dry_run_option, &shared_option, &purge_option}},
    .summary = "undo what install did",
    .details =
        "Edits that were made since are kept. On a shared file system, the plugins are masked and\n"
        "their files stay for the jobs that have them, until --purge. With --user and\n"
        "--ompi, only the plugins of that series go.",
};
