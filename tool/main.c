/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/commands.h"
#include "tool/each_install.h"
#include "tool/jobs/job.h"
#include "tool/site/own_files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* In the order of the help. */
/* clang-format off */
static const struct command *const commands[] = {
    &installs_command,
    &check_command,
    &run_command,
    &install_command,
    &status_command,
    &report_command,
    &uninstall_command,
    &list_command,
    &explain_command,
    &diagnose_command,
};
/* clang-format on */

static void print_overview(FILE *out)
{
    fputs("usage: ompi-hotfix COMMAND [OPTION...]\n\n"
          "Fixes bugs of an installed Open MPI with plugins.\n\n",
          out);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(out, "  %-10s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\nCommands act on the Open MPI on PATH, or on each --ompi PREFIX.\n"
          "See also: ompi-hotfix COMMAND --help, ompi-hotfix --version, man ompi-hotfix\n",
          out);
}

static int print_help(const struct command *command)
{
    printf("usage: ompi-hotfix %s [OPTION...]%s\n\n%s: %s.\n%s\n\n", command->name,
           command->operands ? text_of(" %s", command->operands) : "", command->name,
           command->summary, command->details);
    describe_options(stdout, &command->options);
    return EXIT_SUCCESS;
}

static const struct command *command_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (same_text(name, commands[i]->name))
            return commands[i];
    fail(EXIT_USAGE, "there is no command \"%s\"; try: ompi-hotfix --help", name);
}

/* "--ompi PREFIX VERB" is as good as "VERB --ompi PREFIX". */
static void bring_verb_forward(int argc, char **argv)
{
    int place = 0;
    while (place < argc &&
           (same_text(argv[place], "--ompi") || after_prefix(argv[place], "--ompi=")))
        place += strchr(argv[place], '=') ? 1 : 2;
    if (place >= argc)
        fail(EXIT_USAGE, "--ompi needs a prefix and a command; try: ompi-hotfix --help");
    char *verb = argv[place];
    memmove(argv + 1, argv, (size_t)place * sizeof *argv);
    argv[0] = verb;
}

static int dispatch(int argc, char **argv)
{
    if (same_text(argv[0], "--version")) {
        printf("ompi-hotfix %s for Open MPI %s\nbuild %s\n", HOTFIX_VERSION,
               joined(served_series(), ", "), own_build());
        return EXIT_SUCCESS;
    }
    if (same_text(argv[0], "--help") || same_text(argv[0], "-h") || same_text(argv[0], "help")) {
        if (argc > 1)
            return print_help(command_named(argv[1]));
        print_overview(stdout);
        return EXIT_SUCCESS;
    }
    bring_verb_forward(argc, argv);
    const struct command *command = command_named(argv[0]);
    struct options options = parse_options(argc, argv, &command->options, command->takes_command);
    if (options.wants_help)
        return print_help(command);
    if (options.operands.count && !command->operands)
        fail(EXIT_USAGE, "%s takes no argument \"%s\"; try: ompi-hotfix %s --help", command->name,
             options.operands.items[0], command->name);
    if (option_values(&options, &ompi_option).count > 1)
        return run_for_each_install(command, &options);
    return command->run(&options);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    int status = dispatch(argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        complain("cannot write to standard output: %s", strerror(errno));
        status = EXIT_FAILURE;
    }
    end_if_interrupted();
    return status;
}
