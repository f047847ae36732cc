#include "tool/install/plan.h"

#include "tool/install/sharing.h"
#include "tool/lib/files.h"
#include "tool/site/own_files.h"
#include "tool/site/parameter_file.h"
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
    struct list ours = {0}, recorded = recorded_plugins(record);
    for (int plugin = 0; plugin < HOTFIX_PLUGIN_COUNT; plugin++) {
        char *name = plugin_file(plugin), *file = installed_file(target, name);
        char *source = text_of("%s/%s", plugin_directory(), name);
        struct content content = read_file(source);
        if (!content.bytes)
            fail(EXIT_FAILURE, "cannot read %s: %s", source, strerror(errno));
        append(&ours, name);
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
            plan->prepend_to = text_of("%s/mca-params.conf", parent_of(target->directory));
        return;
    }
    plan->comment_in = leaking_pmix_file(trial);
    if (!plan->comment_in)
        fail(EXIT_FAILURE,
             "jobs do not look in %s: the launcher sets their mca_base_component_path to \"%s\". "
             "Take that out of PMIx's or PRRTE's parameter file. Nothing was changed.",
             target->directory, trial->inherited);
}

struct plan make_plan(const struct ompi *ompi, const struct target *target,
                      const struct record *record, const struct survey *trial)
{
    struct plan plan = {0};
    add_missing_directories(&plan, target->directory);
    plan_plugins(&plan, target, record);
    plan_edits(&plan, ompi, target, trial);
    return plan;
}

bool plan_is_empty(const struct plan *plan)
{
    return !plan->plugins.count && !plan->obsolete.count && !plan->comment_in && !plan->prepend_to;
}

void print_plan(const struct plan *plan, const struct target *target, const char *prefix)
{
    for (size_t i = 0; i < plan->directories.count; i++)
        printf("%screate %s\n", prefix, plan->directories.items[i]);
    if (!plan_is_empty(plan))
        printf("%srecord the changes in %s\n", prefix, target->record_file);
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
