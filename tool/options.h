/* SPDX-License-Identifier: BSD-3-Clause */
/* The command line after the command's name. A command defines its own options in its own file. */
#ifndef TOOL_OPTIONS_H
#define TOOL_OPTIONS_H

#include "tool/lib/support.h"

#include <stdio.h>

struct command_option {
    const char *name;  /* without the dashes */
    const char *value; /* what the help calls its value, or NULL if it takes none */
    const char *help;
};

/* The options that several commands take. */
extern const struct command_option ompi_option, launcher_option, json_option, user_option,
    dry_run_option, shared_option;

enum {
    MOST_OPTIONS = 12
};

/* The options of one command. Every command also takes --help. */
struct option_table {
    const struct command_option *items[MOST_OPTIONS];
};

struct options {
    const struct option_table *table;
    struct list values[MOST_OPTIONS]; /* one for each time that the option was given */
    bool wants_help;
    const char *ompi;     /* or NULL */
    struct list launcher; /* its words, or none */
    struct list operands;
};

/* argv[0] is the command's name. With `takes_command`, the first operand ends the options. This
 * and the functions below end the program with EXIT_USAGE on a mistake. */
struct options parse_options(int argc, char **argv, const struct option_table *table,
                             bool takes_command);

struct list option_values(const struct options *options, const struct command_option *option);
bool has_option(const struct options *options, const struct command_option *option);

/* These take the last value. If the option was not given, they return NULL, 0 and no words. */
const char *option_text(const struct options *options, const struct command_option *option);
int option_number(const struct options *options, const struct command_option *option);

/* Quotes and backslashes group words. Nothing is expanded. */
struct list option_words(const struct options *options, const struct command_option *option);

void describe_options(FILE *out, const struct option_table *table);

#endif
