/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/each_install.h"

#include "tool/jobs/job.h"
#include "tool/lib/files.h"
#include "tool/lib/json.h"
#include "tool/lib/printable.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A command ends the process when it fails, so each gets one of its own. */
static int run_apart(const struct command *command, const struct options *options, FILE *output)
{
    fflush(stdout);
    pid_t child = fork_dependent();
    if (child < 0)
        fail(EXIT_FAILURE, "cannot start a process: %s", strerror(errno));
    if (child == 0) {
        if (output)
            dup2(fileno(output), STDOUT_FILENO);
        int status = command->run(options);
        if (fflush(stdout) != 0)
            fail(EXIT_FAILURE, "cannot write to standard output: %s", strerror(errno));
        end_if_interrupted();
        exit(status);
    }
    int status;
    while (!child_has_ended(child, &status))
        pause_briefly();
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
}

static int run_for_json(const struct command *command, const struct options *options)
{
    FILE *output = tmpfile();
    if (!output)
        fail(EXIT_FAILURE, "cannot make a temporary file: %s", strerror(errno));
    int status = run_apart(command, options, output);
    lseek(fileno(output), 0, SEEK_SET);
    struct content document = read_descriptor(fileno(output));
    fclose(output);
    if (document.size) {
        fputs(document.bytes, stdout);
    } else {
        json_open(NULL, '{');
        json_text("ompi_prefix", options->ompi);
        json_text("problem", "the command could not start; standard error has the cause");
        json_close('}');
    }
    return status;
}

int run_for_each_install(const struct command *command, struct options *options)
{
    struct list prefixes = option_values(options, &ompi_option), failed = {0};
    bool as_json = has_option(options, &json_option);
    int worst = EXIT_SUCCESS;
    if (command->takes_command)
        fail(EXIT_USAGE, "%s takes only one --ompi", command->name);
    catch_interruptions();
    for (size_t i = 0; i < prefixes.count && !interrupted() && worst != EXIT_USAGE; i++) {
        options->ompi = prefixes.items[i];
        if (as_json)
            puts(i ? "," : "[");
        else
            printf("%s== %s\n", i ? "\n" : "", printable(options->ompi));
        int status = as_json ? run_for_json(command, options) : run_apart(command, options, NULL);
        if (status != EXIT_SUCCESS)
            append(&failed, printable(options->ompi));
        worst = status > worst ? status : worst;
    }
    if (as_json)
        puts("]");
    fflush(stdout);
    if (worst == EXIT_FAILURE)
        complain("%s failed for %zu of %zu installs: %s", command->name, failed.count,
                 prefixes.count, joined(failed, ", "));
    return worst;
}
