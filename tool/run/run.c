/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi-hotfix run: adds the plugins' directory to the search path, and becomes the command. */
#include "tool/commands.h"
#include "tool/lib/capture.h"
#include "tool/lib/files.h"
#include "tool/run/watcher.h"
#include "tool/site/log_place.h"
#include "tool/site/search_path.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct command_option first_option = {
    "first", NULL, "outrank an installed copy; every node must see this one"};

/* Whether `word` is "-name" or "--name". */
static bool is_option(const char *word, const char *name)
{
    return word[0] == '-' && same_text(word + 1 + (word[1] == '-'), name);
}

static bool has_word(char **words, const char *word)
{
    while (*words && !same_text(*words, word))
        words++;
    return *words != NULL;
}

static bool sets_parameter(char **words)
{
    bool option = is_option(*words, "mca") || is_option(*words, "gmca") ||
                  is_option(*words, "omca") || is_option(*words, "gomca");
    return option && words[1] && words[2];
}

/* What the command line says about parameter files, any of which may set the search path. */
static struct list parameter_file_settings(char **command)
{
    struct list settings = {0};
    for (char **words = command; words[0] && words[1]; words++) {
        if (is_option(*words, "tune"))
            append(&settings, text_of("OMPI_MCA_mca_base_envar_file_prefix=%s", words[1]));
        else if (is_option(*words, "am"))
            append(&settings, text_of("OMPI_MCA_mca_base_param_file_prefix=%s", words[1]));
        else if (sets_parameter(words) && strstr(words[1], "mca_") && strstr(words[1], "_file"))
            append(&settings, text_of("OMPI_MCA_%s=%s", words[1], words[2]));
    }
    return settings;
}

static struct ompi ompi_of_command(const struct options *options)
{
    char **command = options->operands.items;
    struct list settings = parameter_file_settings(command);
    if (options->ompi)
        return find_ompi(options->ompi, settings);

    const char *info = text_of("%s/ompi_info", parent_of(command[0]));
    if (!strchr(command[0], '/') || access(info, X_OK) != 0)
        info = find_program("ompi_info");
    struct ompi ompi;
    if (info && ask_ompi(info, settings, &ompi))
        return ompi;

    /* The command may be a script that loads Open MPI's module itself. */
    const char *path = search_path_in_environment();
    return (struct ompi){.search_path = path ? path : "SYSTEM_DEFAULT:USER_DEFAULT",
                         .search_path_source = "environment"};
}

/* The value, if `word` is a search path as NAME=VALUE. */
static const char *assigned_search_path(const char *word)
{
    const char *name = word ? after_prefix(word, "OMPI_MCA_") : NULL;
    const char *value = name ? strchr(name, '=') : NULL;
    return value && names_search_path(text_of("%.*s", (int)(value - name), name)) ? value + 1
                                                                                  : NULL;
}

/* A search path on the command line outranks ours, or is hidden by it. So each becomes one with
 * the plugins added, under the long name. */
static struct list extended_command(char **words, const struct ompi *ompi, bool first)
{
    struct list command = {0};
    append(&command, *words);
    /* Otherwise its ranks have only the environment of daemons that are running already. */
    if (same_text(basename(*words), "prun") && !has_word(words, "--fwd-environment"))
        append(&command, "--fwd-environment");
    while (*++words) {
        /* On 5.0, mpirun's own environment would outrank -x. */
        bool exports = same_text(*words, "-x") && assigned_search_path(words[1]);
        if (exports || (sets_parameter(words) && names_search_path(words[1]))) {
            const char *path = exports ? assigned_search_path(words[1]) : words[2];
            append(&command, exports ? "--mca" : *words);
            append(&command, SEARCH_PATH_PARAMETER);
            append(&command, search_path_with_plugins(ompi, path, first));
            words += exports ? 1 : 2;
        } else if (assigned_search_path(*words)) {
            append(&command,
                   text_of(SEARCH_PATH_VARIABLE "=%s",
                           search_path_with_plugins(ompi, assigned_search_path(*words), first)));
        } else {
            append(&command, *words);
        }
    }
    return command;
}

/* Changes the environment, and returns the command to run. */
static char **activate(const struct options *options, const struct ompi *ompi)
{
    bool first = has_option(options, &first_option);
    char *path = search_path_with_plugins(ompi, current_search_path(ompi), first);
    const char *other = other_copy_on(ompi, path);
    if (other)
        complain("the job will use another build of the plugins, installed in %s. To use this "
                 "one, if every node can see it: ompi-hotfix run --first -- ...",
                 other);
    struct list command = extended_command(options->operands.items, ompi, first);
    change_environment(without_search_path());
    setenv(SEARCH_PATH_VARIABLE, path, 1);
    setenv(RUN_VARIABLE, plugins_for_search_path(), 1);
    return command.items;
}

static void set_parameter(const char *name, const char *value)
{
    /* Under these names it would outrank ours. */
    change_environment(split(
        text_of("OMPI_MCA_ompi_%s OMPI_MCA_hook_%s OMPI_MCA_ompi_hook_%s", name, name, name), " "));
    setenv(text_of("OMPI_MCA_%s", name), value, 1);
}

static void apply_settings(const struct options *options)
{
    const char *log = log_place_of(options);
    if (has_option(options, &observe_option))
        set_parameter("hotfix_mode", "observe");
    if (log)
        set_parameter("hotfix_log", log[0] ? log : "none");
    /* A log is not worth a job. */
    if (is_log_directory(log) && make_log_directory(log, false) &&
        log_directory_problem(log, false))
        complain("%s", log_directory_problem(log, false));
}

static int command_run(const struct options *options)
{
    char **command = options->operands.items;
    if (!command || !command[0])
        fail(EXIT_USAGE, "run needs a command: ompi-hotfix run -- COMMAND...");

    apply_settings(options);
    struct ompi ompi = ompi_of_command(options);
    if (options->ompi)
        putenv(path_setting_for(&ompi));
    if (ompi.search_path_forced)
        complain("cannot add the plugins, because the site forces mca_base_component_path: %s. "
                 "The job gets only what is installed.",
                 ompi.search_path_source);
    else
        command = activate(options, &ompi);

    start_watcher();
    execvp(command[0], command);
    /* The shell's statuses. */
    fail(errno == ENOENT ? 127 : 126, "cannot run %s: %s", command[0], strerror(errno));
}

const struct command run_command = {
    .name = "run",
    .run = command_run,
    .options = {{&ompi_option, &observe_option, &log_option, &first_option}},
    .operands = "-- COMMAND...",
    .takes_command = true,
    .summary = "run a command with the fixes active, and the install untouched",
    .details =
        "The command may be mpirun, prte, prun, srun, or a script that calls them. Signals "
        "reach it,\n"
        "and its exit status is the tool's. A warning follows if no rank loaded the plugins.",
};
