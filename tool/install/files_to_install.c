/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/install/files_to_install.h"

#include "loader/names.h"
#include "tool/lib/files.h"
#include "tool/site/own_files.h"

#include <string.h>

const char *series_of_file(const char *name)
{
    const char *rest = after_prefix(name, SET_FILE_PREFIX);
    return rest ? text_of("%.*s", (int)strcspn(rest, "_"), rest) : NULL;
}

const char *source_of(const struct wanted_files *files, const char *name)
{
    size_t i = 0;
    while (!same_text(files->names.items[i], name))
        i++;
    return files->sources.items[i];
}

static void want(struct wanted_files *files, const char *name, const char *source)
{
    if (contains(files->names, name))
        return;
    append(&files->names, name);
    append(&files->sources, source);
}

/* 0.1.0 put the plugins where the loaders go, and its record names no series. Only those for 5.0
 * call PMIx directly. NULL for any other file. */
static const char *series_of_bare_plugin(const char *path)
{
    static const char of_plugins[] = "mca_base_pvar_register", of_5_0[] = "PMIx_Get";
    struct content content = read_file(path);
    if (!content.bytes || !memmem(content.bytes, content.size, of_plugins, sizeof of_plugins))
        return NULL;
    return memmem(content.bytes, content.size, of_5_0, sizeof of_5_0) ? "5.0" : "4.1";
}

static void keep_other_sets(struct wanted_files *files, const struct target *target,
                            const struct record *record)
{
    struct list names = recorded_plugins(record);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i], *file = installed_file(target, name);
        const char *series = series_of_file(name);
        if (!is_as_recorded(target, record, name))
            continue;
        if (!series && (series = series_of_bare_plugin(file)))
            name = file_in_set(series, name);
        if (series && !same_text(series, chosen_series()))
            want(files, name, file);
    }
}

/* The sets come first, so that a loader never arrives before its plugin. */
struct wanted_files files_to_install(const struct target *target, const struct record *record)
{
    struct wanted_files files = {0};
    if (target->is_users)
        keep_other_sets(&files, target, record);
    for (int plugin = 0; plugin < HOTFIX_PLUGIN_COUNT; plugin++) {
        const char *name = plugin_file(plugin);
        want(&files, target->is_users ? file_in_set(chosen_series(), name) : name,
             text_of("%s/%s", plugin_directory(), name));
    }
    for (int plugin = 0; plugin < HOTFIX_PLUGIN_COUNT && target->is_users; plugin++)
        want(&files, plugin_file(plugin),
             text_of("%s/%s", loader_directory(), plugin_file(plugin)));
    return files;
}
