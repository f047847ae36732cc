/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi-hotfix explain: the entries of the catalogue that fit a symptom. */
#include "tool/catalogue/describe.h"
#include "tool/catalogue/lookup.h"
#include "tool/commands.h"
#include "tool/lib/json.h"

#include <stdlib.h>

static void print_json(struct matches matches)
{
    json_open(NULL, '{');
    json_text("version", HOTFIX_VERSION);
    json_open("matches", '[');
    for (size_t i = 0; i < matches.count; i++)
        describe_in_json(matches.items[i].defect);
    json_close(']');
    json_close('}');
}

static void print_text(struct matches matches)
{
    if (matches.count > 1)
        printf("%zu entries fit, the closest first.\n\n", matches.count);
    for (size_t i = 0; i < matches.count; i++) {
        if (i > 0)
            putchar('\n');
        describe_in_text(matches.items[i].defect);
    }
}

static int command_explain(const struct options *options)
{
    if (!options->operands.count)
        fail(EXIT_USAGE, "explain needs an id, an MPI call, an error class or a piece of an error");
    struct matches matches = look_up(joined(options->operands, " "));
    if (has_option(options, &json_option))
        print_json(matches);
    else
        print_text(matches);
    if (!matches.count)
        complain("nothing in the catalogue fits that. Try the name of the MPI call, or let the job "
                 "itself decide: ompi-hotfix diagnose -- COMMAND");
    return matches.count ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct command explain_command = {
    .name = "explain",
    .run = command_explain,
    .options = {{&json_option}},
    .operands = "WORD...",
    .summary = "look up a fix, an MPI call, an error class or an error's text",
    .details = "It prints the symptom, who is affected, the workaround, the upstream report and "
               "the reproducer\n"
               "of each defect that fits, whether fixed or not. The exit status is 1 if none does.",
};
