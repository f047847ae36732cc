/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/install/plan.h"

#include "tool/install/sharing.h"
#include "tool/lib/files.h"
#include "tool/site/log_place.h"
#include "tool/site/search_path.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void add_missing_directories(struct plan *plan, const char *directory)
{
    if (exists(directory))
        return;
    add_missing_directories(plan, parent_of(directory));
    append(&plan->directories, directory);
}

static void plan_plugins(struct plan *plan, const struct target *target,
                         const struct record *record)
{
    plan->files = files_to_install(target, record);
    struct list ours = plan->files.names, recorded = recorded_plugins(record);
    for (size_t i = 0; i < ours.count; i++) {
        const char *name = ours.items[i], *file = installed_file(target, name);
        const char *source = plan->files.sources.items[i];
        struct content content = read_file(source);
        if (!content.bytes)
            fail(EXIT_FAILURE, "cannot read %s: %s", source, strerror(errno));
        bool is_recorded = is_as_recorded(target, record, name);
        if (!is_recorded || !same_content(content, read_file(file)))
            append(&plan->plugins, name);
        if (!is_recorded && is_present(file))
            append(&plan->foreign, name);
    }
    for (size_t i = 0; i < recorded.count; i++)
        if (!contains(ours, recorded.items[i]))
            append(&plan->obsolete, recorded.items[i]);
}

/* PMIx hands its own mca_base_component_path on to the ranks, as Debian 13's does. The line can go
 * only if it says what PMIx would assume anyway. */
static const char *leaking_pmix_file(const struct survey *trial)
{
    char *library = trial->libpmix ? realpath(trial->libpmix, NULL) : NULL;
    if (!library || !same_file(trial->inherited, text_of("%s/pmix", parent_of(library))))
        return NULL;
    const char *prefix = parent_of(parent_of(library));
    const char *directories[] = {text_of("%s/share", prefix), text_of("%s/etc", prefix), "/etc"};
    for (size_t i = 0; i < COUNT_OF(directories); i++) {
        const char *file = text_of("%s/pmix-mca-params.conf", directories[i]);
        if (sets_search_path(file))
            return file;
    }
    return NULL;
}

static void plan_edits(struct plan *plan, const struct ompi *ompi, const struct target *target,
                       const struct survey *trial)
{
    if (!search_path_lists(ompi, ompi->search_path, target->directory))
        fail(EXIT_FAILURE,
             "jobs do not look in %s: mca_base_component_path is \"%s\", from %s. Add %s to it. "
             "Nothing was changed.",
             target->directory, ompi->search_path, ompi->search_path_source,
             target->is_users ? "USER_DEFAULT" : "SYSTEM_DEFAULT");
    if (!trial->inherited || search_path_lists(ompi, trial->inherited, target->directory))
        return;
    if (target->is_users) {
        if (same_text(ompi->search_path_source, "default"))
            plan->prepend_to = target->parameter_file;
        return;
    }
    plan->comment_in = leaking_pmix_file(trial);
    if (!plan->comment_in)
        fail(EXIT_FAILURE,
             "jobs do not look in %s: the launcher sets their mca_base_component_path to \"%s\". "
             "Take that out of PMIx's or PRRTE's parameter file. Nothing was changed.",
             target->directory, trial->inherited);
}

/* A log that was set before may be on a file system that only the compute nodes have. */
static void plan_log(struct plan *plan, const struct target *target)
{
    const char *log = plan->settings.log;
    if (!is_log_directory(log) || same_text(log, plan->settings_before.log))
        return;
    plan->log_directory = exists(log) ? NULL : log;
    const char *problem =
        exists(log) ? log_directory_problem(log, !target->is_users) : why_unwritable(log);
    if (!problem && !exists(parent_of(log)))
        problem = text_of("there is no %s to hold the log's directory", parent_of(log));
    if (problem)
        fail(EXIT_FAILURE, "%s. Nothing was changed.", problem);
}

struct plan make_plan(const struct ompi *ompi, const struct target *target,
                      const struct record *record, const struct survey *trial,
                      struct installed_settings settings)
{
    struct plan plan = {.settings = settings,
                        .settings_before = installed_settings_in(target->parameter_file)};
    add_missing_directories(&plan, target->directory);
    plan_plugins(&plan, target, record);
    plan_edits(&plan, ompi, target, trial);
    plan_log(&plan, target);
    return plan;
}

bool plan_changes_settings(const struct plan *plan)
{
    return plan->settings.observes != plan->settings_before.observes ||
           !same_text(plan->settings.log, plan->settings_before.log);
}

bool plan_is_empty(const struct plan *plan)
{
    return !plan->plugins.count && !plan->obsolete.count && !plan->comment_in &&
           !plan->prepend_to && !plan_changes_settings(plan);
}

static void print_settings(const struct plan *plan, const char *file, const char *prefix)
{
    struct installed_settings now = plan->settings, before = plan->settings_before;
    if (plan->log_directory)
        printf("%screate %s\n", prefix, plan->log_directory);
    if (now.observes && !before.observes)
        printf("%sset hotfix_mode = observe in %s\n", prefix, file);
    if (before.observes && !now.observes)
        printf("%stake hotfix_mode out of %s, which turns on repair\n", prefix, file);
    if (!same_text(now.log, before.log) && now.log[0])
        printf("%sset hotfix_log = %s in %s\n", prefix, now.log, file);
    if (before.log[0] && !now.log[0])
        printf("%stake hotfix_log out of %s\n", prefix, file);
}

void print_plan(const struct plan *plan, const struct target *target, const char *prefix)
{
    for (size_t i = 0; i < plan->directories.count; i++)
        printf("%screate %s\n", prefix, plan->directories.items[i]);
    if (!plan_is_empty(plan))
        printf("%srecord the changes in %s\n", prefix, target->record_file);
    print_settings(plan, target->parameter_file, prefix);
    for (size_t i = 0; i < plan->plugins.count; i++) {
        const char *name = plan->plugins.items[i], *file = installed_file(target, name);
        const char *action = is_present(file) ? "upgrade" : "add";
        printf("%s%s %s\n", prefix, contains(plan->foreign, name) ? "save and replace" : action,
               file);
    }
    for (size_t i = 0; i < plan->obsolete.count; i++)
        printf("%sremove %s\n", prefix, installed_file(target, plan->obsolete.items[i]));
    if (plan->comment_in)
        printf("%scomment out mca_base_component_path in %s, which hides the plugins from jobs\n",
               prefix, plan->comment_in);
    if (plan->prepend_to)
        printf("%sset " SEARCH_PATH_PARAMETER " in %s, since PMIx hides the plugins from jobs\n",
               prefix, plan->prepend_to);
}
