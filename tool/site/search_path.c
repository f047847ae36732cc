/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/site/search_path.h"

#include "tool/lib/files.h"
#include "tool/site/own_files.h"

#include <dirent.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

/* The strongest first. */
static const char *const parameter_names[] = {"opal_mca_component_path", "mca_component_path",
                                              SEARCH_PATH_PARAMETER, "mca_base_component_path"};

bool names_search_path(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(parameter_names); i++)
        if (same_text(name, parameter_names[i]))
            return true;
    return false;
}

struct list without_search_path(void)
{
    struct list changes = {0};
    for (size_t i = 0; i < COUNT_OF(parameter_names); i++)
        append(&changes, text_of("OMPI_MCA_%s", parameter_names[i]));
    append(&changes, RUN_VARIABLE);
    return changes;
}

const char *search_path_in_environment(void)
{
    const char *path = NULL;
    for (size_t i = 0; i < COUNT_OF(parameter_names) && !path; i++)
        path = getenv(text_of("OMPI_MCA_%s", parameter_names[i]));
    return path;
}

const char *current_search_path(const struct ompi *ompi)
{
    if (!same_text(ompi->search_path_source, "default"))
        return ompi->search_path;
    return same_text(ompi->search_path, ompi->components) ? "SYSTEM_DEFAULT"
                                                          : "SYSTEM_DEFAULT:USER_DEFAULT";
}

static const char *home_directory(void)
{
    const char *home = getenv("HOME");
    const struct passwd *user = home ? NULL : getpwuid(geteuid());
    if (user)
        return user->pw_dir;
    return home ? home : "";
}

char *user_component_directory(void)
{
    return text_of("%s/.openmpi/components", home_directory());
}

const char *plugins_for_search_path(void)
{
    /* 4.1 hands parameters to the other nodes' shells, inside double quotes. */
    return without_characters(plugin_directory(), ":\"$`\\!\n");
}

/* NULL for the system's directory if the install is unknown. */
static const char *directory_of(const struct ompi *ompi, const char *entry)
{
    if (same_text(entry, "SYSTEM_DEFAULT") || same_text(entry, "SYS_DEFAULT"))
        return ompi->components;
    if (same_text(entry, "USER_DEFAULT") || same_text(entry, "USR_DEFAULT"))
        return user_component_directory();
    const char *in_home = after_prefix(entry, "~/");
    return in_home ? text_of("%s/%s", home_directory(), in_home) : entry;
}

static bool ends_search(const char *directory)
{
    if (!directory)
        return false;
    DIR *listing = opendir(directory);
    if (!listing)
        return true;
    struct stat status;
    const struct dirent *entry;
    while ((entry = readdir(listing)) && fstatat(dirfd(listing), entry->d_name, &status, 0) == 0)
        continue;
    bool stopped_early = entry != NULL;
    closedir(listing);
    return stopped_early;
}

char *search_path_with_plugins(const struct ompi *ompi, const char *path, bool first)
{
    const char *plugins = plugins_for_search_path();
    struct list entries = split(path, ":"), before = {0}, after = {0};
    for (size_t i = 0; i < entries.count; i++) {
        const char *entry = entries.items[i];
        if (same_text(entry, getenv(RUN_VARIABLE)) || same_text(entry, plugins))
            continue;
        bool later = first || after.count || ends_search(directory_of(ompi, entry));
        append(later ? &after : &before, entry);
    }
    append(&before, plugins);
    append_all(&before, after);
    return joined(before, ":");
}

static bool same_bytes(const char *file, const char *directory, const char *name)
{
    const char *ours = text_of("%s/%s", directory, name);
    return same_file(file, ours) || same_content(read_file(file), read_file(ours));
}

/* A loader counts as the plugins beside it. */
static bool is_own_copy(const char *directory, const char *name)
{
    const char *file = text_of("%s/%s", directory, name);
    struct list series = served_series();
    bool is_loader = same_bytes(file, loader_directory(), name);
    for (size_t i = 0; i < series.count; i++) {
        const char *ours = plugin_directory_of(series.items[i]);
        const char *in_set = text_of("%s/%s", directory, file_in_set(series.items[i], name));
        if (exists(in_set) && !same_bytes(in_set, ours, name))
            return false;
        if (same_bytes(file, ours, name))
            return true;
    }
    return is_loader;
}

const char *other_copy_on(const struct ompi *ompi, const char *path)
{
    struct list entries = split(path, ":");
    for (int plugin = 0; plugin < HOTFIX_PLUGIN_COUNT; plugin++) {
        const char *name = plugin_file(plugin);
        for (size_t i = 0; i < entries.count; i++) {
            const char *directory = directory_of(ompi, entries.items[i]);
            if (!directory || access(text_of("%s/%s", directory, name), R_OK) != 0)
                continue;
            if (!is_own_copy(directory, name))
                return directory;
            break;
        }
    }
    return NULL;
}

bool search_path_lists(const struct ompi *ompi, const char *path, const char *directory)
{
    struct list entries = split(path, ":");
    for (size_t i = 0; i < entries.count; i++) {
        const char *listed = directory_of(ompi, entries.items[i]);
        if (listed && same_file(listed, directory))
            return true;
    }
    return false;
}
