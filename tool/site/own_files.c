/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/site/own_files.h"

#include "common/lib/checksum.h"
#include "loader/names.h"
#include "tool/lib/files.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

extern const char built_for_series[]; /* see tool/Makefile.inc */
static const char *chosen;

static char *beside_executable(const char *relative)
{
    char *executable = realpath("/proc/self/exe", NULL);
    if (!executable)
        fail(EXIT_FAILURE, "cannot find my own executable: /proc/self/exe: %s", strerror(errno));
    return text_of("%s/%s", parent_of(executable), relative);
}

static int names_series(const struct dirent *entry)
{
    return fnmatch("+([0-9]).+([0-9])", entry->d_name, FNM_EXTMATCH) == 0;
}

static struct list series_of_release(void)
{
    struct list series = {0};
    struct dirent **entries;
    int count = scandir(beside_executable(PLUGINS_FROM_BIN), &entries, names_series, versionsort);
    for (int i = 0; i < count; i++)
        append(&series, entries[i]->d_name);
    return series;
}

struct list served_series(void)
{
    struct list series = series_of_release();
    if (!series.count)
        append(&series, built_for_series);
    return series;
}

void choose_series(const char *series)
{
    chosen = series;
}

const char *chosen_series(void)
{
    return chosen;
}

static char *own_directory(const char *relative, const char *series, const char *what)
{
    char *path = beside_executable(relative);
    if (series && series_of_release().count)
        path = text_of("%s/%s", path, series);
    char *resolved = realpath(path, NULL);
    if (!resolved)
        fail(EXIT_FAILURE, "cannot find the %s in %s: %s (was \"make install\" run?)", what, path,
             strerror(errno));
    return resolved;
}

char *plugin_directory_of(const char *series)
{
    return own_directory(PLUGINS_FROM_BIN, series, "plugins");
}

char *plugin_directory(void)
{
    return plugin_directory_of(chosen);
}

char *reproducer_directory(void)
{
    return own_directory(REPRODUCERS_FROM_BIN, chosen, "reproducers");
}

char *loader_directory(void)
{
    return text_of("%s%s", plugin_directory_of(NULL), series_of_release().count ? "" : "/loaders");
}

char *file_in_set(const char *series, const char *file)
{
    return text_of(SET_FILE_FORMAT, series, file + strlen("mca_"));
}

char *own_build(void)
{
    return text_of("%016" PRIx64, hotfix_fingerprint());
}

char *plugin_file(enum hotfix_plugin plugin)
{
    return text_of("mca_%s_%s.so", hotfix_plugin_names[plugin].framework,
                   hotfix_plugin_names[plugin].component);
}

/* A home directory is the place that other nodes are most likely to see too. */
static char *cache_directory(void)
{
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (!cache || cache[0] != '/')
        cache = text_of("%s/.cache", home ? home : "");
    mkdir(cache, 0700);
    char *ours = text_of("%s/ompi-hotfix", cache);
    mkdir(ours, 0755);
    return ours;
}

const char *without_characters(const char *directory, const char *awkward)
{
    const char *found = strpbrk(directory, awkward);
    if (!found)
        return directory;
    char *link = text_of("%s/link-%016" PRIx64, cache_directory(),
                         hotfix_checksum(HOTFIX_EMPTY_CHECKSUM, directory, strlen(directory)));
    const char *obstacle = NULL;
    if (strpbrk(link, awkward))
        obstacle = "its name is no better";
    else if (symlink(directory, link) != 0 && errno != EEXIST)
        obstacle = strerror(errno);
    else if (!same_file(link, directory))
        obstacle = "something else is there";
    if (obstacle)
        fail(EXIT_FAILURE,
             "Open MPI cannot pass on the '%c' in %s, and %s cannot serve as a link to it: %s. "
             "Move ompi-hotfix, or set XDG_CACHE_HOME.",
             *found, directory, link, obstacle);
    return link;
}
