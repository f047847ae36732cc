/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi-hotfix diagnose: whether the fixes cure or harm a user's own job, and which of them. */
#include "tool/commands.h"
#include "tool/diagnose/verdict.h"
#include "tool/jobs/job.h"
#include "tool/lib/capture.h"
#include "tool/lib/files.h"
#include "tool/lib/printable.h"
#include "tool/site/log_place.h"
#include "tool/site/ompi.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    DEFAULT_REPEATS = 3
};

static const struct command_option
    expect_option = {"expect", "COMMAND",
                     "a run passes only if this does; it reads the run's output"},
    limit_option = {"limit", "SECONDS", "a run that takes longer has failed"},
    repeat_option = {"repeat", "N", "believe a result after N runs, and not 3"},
    without_option = {"without", "FIX,...", "keep these fixes off in every run"},
    output_option = {"output", "DIR", "keep the runs' output in DIR, and not here"};

static hotfix_set candidates_of(const struct options *options)
{
    hotfix_set candidates = hotfix_every_fix();
    struct list ids = split(joined(option_values(options, &without_option), ","), ", ");
    for (size_t i = 0; i < ids.count; i++) {
        enum hotfix_id fix = hotfix_find(ids.items[i], strlen(ids.items[i]));
        if (fix == HOTFIX_COUNT)
            fail(EXIT_USAGE, "there is no fix \"%s\"; try: ompi-hotfix list",
                 printable(ids.items[i]));
        hotfix_remove(&candidates, fix);
    }
    if (hotfix_is_empty(candidates))
        fail(EXIT_USAGE, "--without leaves no fix to try");
    return candidates;
}

/* The command line outranks the environment, through which the runs get their settings. */
static void refuse_own_settings(struct list command)
{
    static const char *const names[] = {"hotfix_enable", "hotfix_disable", "hotfix_mode",
                                        "hotfix_observe", "hotfix_log"};
    for (size_t i = 1; i < command.count; i++)
        for (size_t j = 0; j < COUNT_OF(names); j++)
            if (after_prefix(command.items[i], text_of("OMPI_MCA_%s=", names[j])) ||
                (same_text(command.items[i], names[j]) && strstr(command.items[i - 1], "mca")))
                fail(EXIT_USAGE,
                     "diagnose sets %s itself, so take it out of the command. To keep "
                     "a fix off, use --without.",
                     names[j]);
}

/* A mistyped name should cost no run, and must not pass for the job's failure. */
static void require_program(const char *name)
{
    if (strchr(name, '/') ? access(name, X_OK) != 0 : !find_program(name))
        fail(EXIT_FAILURE, "cannot run %s: %s", printable(name),
             strchr(name, '/') ? strerror(errno) : "it is not on PATH");
}

/* Whether jobs find the plugins without our help. A script may load another Open MPI, so this only
 * informs the user: every run turns off the fixes that it should not have. */
static bool has_plugins_installed(const struct options *options)
{
    const char *program = options->operands.items[0];
    const char *info = text_of("%s/ompi_info", parent_of(program));
    if (options->ompi || !strchr(program, '/') || access(info, X_OK) != 0)
        info = find_program("ompi_info");
    struct ompi ompi;
    return info && ask_ompi(info, (struct list){0}, &ompi) &&
           ompi_has_component(&ompi, "hook/hotfix");
}

/* The working directory is the likeliest to be seen by every node, which the plugins' log needs. */
static const char *make_directory(const char *parent)
{
    char *absolute = realpath(parent, NULL);
    char *pattern = absolute ? text_of("%s/ompi-hotfix-diagnose.XXXXXX", absolute) : NULL;
    if (pattern && log_path_problem(pattern))
        fail(EXIT_FAILURE, "the runs need another directory, which --output names. %s",
             log_path_problem(pattern));
    char *made = pattern ? mkdtemp(pattern) : NULL;
    if (!made)
        fail(EXIT_FAILURE, "cannot make a directory in %s: %s. Name another place with --output.",
             printable(parent), strerror(errno));
    free(absolute);
    return made;
}

static mode_t kind_of_input(void)
{
    struct stat input;
    return fstat(STDIN_FILENO, &input) == 0 ? input.st_mode & S_IFMT : 0;
}

static void announce(const struct experiment *experiment, int repeats, bool is_installed)
{
    printf("This command will run several times, on stock Open MPI and with the fixes:\n  %s\n"
           "That takes %lld runs to compare, and more to find a fix. Each run may overwrite the\n"
           "job's files. Ctrl-C stops it all.\n",
           shown_command(experiment->command), 2LL * repeats);
    if (experiment->limit)
        printf("A run has failed if it takes more than %d s.\n", experiment->limit);
    else
        printf("A run has failed if it takes more than %d s or, once one has passed, more than\n"
               "%d times as long and %d s. --limit changes that.\n",
               FIRST_LIMIT, SLOWDOWN_ALLOWED, SECONDS_TO_SPARE);
    if (is_installed)
        puts("This Open MPI has the plugins already, so \"stock\" means with every fix off.");
    if (S_ISFIFO(kind_of_input()))
        puts("A pipe can be read only once, so the runs get no input. For input, use: < FILE");
    printf("The output of each run is kept in %s\n\n", printable(experiment->directory));
}

static int command_diagnose(const struct options *options)
{
    if (!options->operands.count)
        fail(EXIT_USAGE, "diagnose needs a command: ompi-hotfix diagnose -- COMMAND...");
    struct experiment experiment = {
        .command = options->operands,
        .expect = option_words(options, &expect_option),
        .ompi = options->ompi,
        .limit = option_number(options, &limit_option),
        .candidates = candidates_of(options),
        .input_start = S_ISREG(kind_of_input()) ? lseek(STDIN_FILENO, 0, SEEK_CUR) : -1,
    };
    int repeats = has_option(options, &repeat_option) ? option_number(options, &repeat_option)
                                                      : DEFAULT_REPEATS;
    refuse_own_settings(experiment.command);
    if (options->ompi) {
        struct ompi ompi = find_ompi(options->ompi, (struct list){0});
        putenv(path_setting_for(&ompi));
    }
    require_program(experiment.command.items[0]);
    if (experiment.expect.count)
        require_program(experiment.expect.items[0]);
    bool is_installed = has_plugins_installed(options);
    const char *output = option_text(options, &output_option);
    experiment.directory = make_directory(output ? output : ".");

    catch_interruptions();
    announce(&experiment, repeats, is_installed);
    struct diagnosis diagnosis = diagnose(&experiment, repeats);
    return print_verdict(&experiment, &diagnosis, is_installed) ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct command diagnose_command = {
    .name = "diagnose",
    .run = command_diagnose,
    .options = {{&ompi_option, &expect_option, &limit_option, &repeat_option, &without_option,
                 &output_option}},
    .operands = "-- COMMAND...",
    .takes_command = true,
    .summary = "run a failing job several times, and name the fix that cures or harms it",
    .details =
        "It compares stock with the fixes, by the exit status, a time limit and --expect. The "
        "exit\nstatus is 0 with a verdict, and 1 if the runs give none.",
};
