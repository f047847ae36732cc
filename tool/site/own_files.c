/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/site/own_files.h"

#include "common/lib/checksum.h"
#include "tool/lib/files.h"
#include "tool/lib/support.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *beside_executable(const char *relative, const char *what)
{
    char *executable = realpath("/proc/self/exe", NULL);
    if (!executable)
        fail(EXIT_FAILURE, "cannot find my own executable: /proc/self/exe: %s", strerror(errno));
    *strrchr(executable, '/') = '\0';
    char *path = text_of("%s/%s", executable, relative);
    char *resolved = realpath(path, NULL);
    if (!resolved)
        fail(EXIT_FAILURE, "cannot find the %s in %s: %s (was \"make install\" run?)", what, path,
             strerror(errno));
    free(path);
    free(executable);
    return resolved;
}

char *plugin_directory(void)
{
    return beside_executable(PLUGINS_FROM_BIN, "plugins");
}

char *reproducer_directory(void)
{
    return beside_executable(REPRODUCERS_FROM_BIN, "reproducers");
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
