/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi-hotfix installs: each Open MPI of a site, and whether it has the fixes. It starts no job. */
#include "tool/commands.h"
#include "tool/install/files_to_install.h"
#include "tool/install/sharing.h"
#include "tool/installs/search.h"
#include "tool/lib/capture.h"
#include "tool/lib/files.h"
#include "tool/lib/json.h"
#include "tool/lib/printable.h"
#include "tool/site/own_files.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct install {
    const char *prefix, *components;
    const char *version; /* or NULL */
    const char *fixes;   /* a word of docs/admin-guide.md */
    const char *plugin_version, *plugin_build;
};

static const char *version_in_header(const char *prefix)
{
    const char *header = read_file(text_of("%s/include/mpi.h", prefix)).bytes;
    struct list numbers = {0}, parts = split("MAJOR MINOR RELEASE", " ");
    for (size_t i = 0; i < parts.count; i++) {
        const char *number =
            header ? line_after(header, text_of("#define OMPI_%s_VERSION ", parts.items[i])) : NULL;
        if (!number)
            return NULL;
        append(&numbers, text_of("%ld", strtol(number, NULL, 10)));
    }
    return joined(numbers, ".");
}

/* If it is a link, that holds for both its ends. */
static bool is_roots_or_ours(const char *path)
{
    struct stat link, file;
    return lstat(path, &link) == 0 && (link.st_uid == 0 || link.st_uid == geteuid()) &&
           stat(path, &file) == 0 && (file.st_uid == 0 || file.st_uid == geteuid());
}

/* Distributions keep the header and the components elsewhere. A search may meet anybody's program,
 * so only root's and our own are run. The owner of a directory could swap what is in it. */
static void ask_install(struct install *install)
{
    char *info = text_of("%s/bin/ompi_info", install->prefix);
    struct ompi ompi;
    if (!is_roots_or_ours(install->prefix) || !is_roots_or_ours(parent_of(info)) ||
        !is_roots_or_ours(info) || !ask_ompi(info, (struct list){0}, &ompi))
        return;
    install->components = ompi.components;
    install->version = stated_version(info);
}

static bool has_plugins(const struct target *target, const char *series)
{
    for (int plugin = 0; plugin < HOTFIX_PLUGIN_COUNT; plugin++) {
        const char *name = series ? file_in_set(series, plugin_file(plugin)) : plugin_file(plugin);
        if (is_present(installed_file(target, name)))
            return true;
    }
    return false;
}

static const char *state_of_site_copy(struct install *install)
{
    struct target target =
        target_of(&(struct ompi){.components = install->components, .sysconfdir = ""}, false);
    struct record record;
    if (read_record(target.record_file, &record))
        return "damaged";
    if (!record_get(&record, RECORD_STATE))
        return has_plugins(&target, NULL) ? "copied" : NULL;
    install->plugin_version = record_get(&record, RECORD_VERSION);
    install->plugin_build = record_get(&record, RECORD_BUILD);
    struct list names = recorded_plugins(&record);
    bool is_whole = same_text(record_get(&record, RECORD_STATE), "installed");
    for (size_t i = 0; i < names.count; i++)
        is_whole &= is_as_recorded(&target, &record, names.items[i]);
    if (!is_whole)
        return "damaged";
    return same_text(install->plugin_build, own_build()) ? "installed" : "other-build";
}

static bool user_has_set(const struct install *install)
{
    const char *home = getenv("HOME");
    if (!install->version || !home || home[0] != '/')
        return false;
    struct target target = target_of(NULL, true);
    return has_plugins(&target, series_of_version(install->version));
}

static struct install describe(const char *prefix)
{
    const char *in_lib64 = text_of("%s/lib64/openmpi", prefix);
    struct install install = {prefix, .version = version_in_header(prefix),
                              .components =
                                  exists(in_lib64) ? in_lib64 : text_of("%s/lib/openmpi", prefix)};
    if (!install.version || !exists(install.components))
        ask_install(&install);
    install.fixes = state_of_site_copy(&install);
    if (!install.fixes)
        install.fixes = user_has_set(&install) ? "user" : "none";
    return install;
}

static bool is_supported(const struct install *install)
{
    return install->version && contains(served_series(), series_of_version(install->version));
}

static void print_json(const struct install *install)
{
    json_open(NULL, '{');
    json_text("ompi_prefix", install->prefix);
    json_text("ompi_version", install->version);
    json_truth("supported", is_supported(install));
    json_text("fixes", install->fixes);
    json_text("plugin_version", install->plugin_version);
    json_text("plugin_build", install->plugin_build);
    json_close('}');
}

static void print_row(const char *release, const char *supported, const char *fixes,
                      const char *prefix)
{
    printf("%-9s  %-9s  %-11s  %s\n", printable(release), supported, fixes, printable(prefix));
}

static int command_installs(const struct options *options)
{
    bool as_json = has_option(options, &json_option);
    struct list prefixes = find_installs(options->operands);
    /* A loaded module would make every ompi_info describe its own install. */
    change_environment(split("OPAL_PREFIX LD_LIBRARY_PATH", " "));
    if (as_json)
        json_open(NULL, '[');
    else if (prefixes.count)
        print_row("RELEASE", "SUPPORTED", "FIXES", "PREFIX");
    for (size_t i = 0; i < prefixes.count; i++) {
        struct install install = describe(prefixes.items[i]);
        if (as_json)
            print_json(&install);
        else
            print_row(install.version ? install.version : "unknown",
                      is_supported(&install) ? "yes" : "no", install.fixes, install.prefix);
    }
    if (as_json)
        json_close(']');
    if (!prefixes.count)
        fail(EXIT_FAILURE, "found no Open MPI. Name the directory that holds your software or your "
                           "modules: ompi-hotfix installs DIR");
    return EXIT_SUCCESS;
}

const struct command installs_command = {
    .name = "installs",
    .run = command_installs,
    .options = {{&json_option}},
    .operands = "[DIR...]",
    .summary = "find the installs of Open MPI, and say which have the fixes",
    .details =
        "Searches each DIR for installs and for module files. With no DIR, it searches PATH,\n"
        "MODULEPATH, /opt, and the usual places of Spack, EasyBuild and conda.",
};
