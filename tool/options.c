/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/options.h"

#include <ctype.h>
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

const struct command_option
    ompi_option = {"ompi", "PREFIX", "act on this Open MPI, and not the one on PATH"},
    launcher_option = {"launcher", "COMMAND", "start jobs with this, such as 'srun --mpi=pmix'"},
    json_option = {"json", NULL, "print JSON"},
    user_option = {"user", NULL, "use ~/.openmpi/components, for your own jobs only"},
    dry_run_option = {"dry-run", NULL, "print the changes and make none"},
    shared_option = {"shared", NULL, "other nodes use the directory, though it looks local"};

static size_t count_options(const struct option_table *table)
{
    size_t count = 0;
    while (count < MOST_OPTIONS && table->items[count])
        count++;
    return count;
}

void describe_options(FILE *out, const struct option_table *table)
{
    for (size_t i = 0; i < count_options(table); i++) {
        const struct command_option *option = table->items[i];
        fprintf(out, "  --%-18s %s\n",
                text_of("%s %s", option->name, option->value ? option->value : ""), option->help);
    }
    fprintf(out, "  --%-18s %s\n", "help", "print this help");
}

struct list option_values(const struct options *options, const struct command_option *option)
{
    for (size_t i = 0; i < MOST_OPTIONS; i++)
        if (options->table->items[i] == option)
            return options->values[i];
    return (struct list){0};
}

bool has_option(const struct options *options, const struct command_option *option)
{
    return option_values(options, option).count > 0;
}

const char *option_text(const struct options *options, const struct command_option *option)
{
    struct list values = option_values(options, option);
    return values.count ? values.items[values.count - 1] : NULL;
}

int option_number(const struct options *options, const struct command_option *option)
{
    const char *text = option_text(options, option);
    if (!text)
        return 0;
    char *end;
    long number = strtol(text, &end, 10);
    if (*end || number < 1 || number > INT_MAX)
        fail(EXIT_USAGE, "--%s needs a positive number, not \"%s\"", option->name, text);
    return (int)number;
}

struct list option_words(const struct options *options, const struct command_option *option)
{
    struct list words = {0};
    const char *command = option_text(options, option);
    if (!command)
        return words;
    char *end = text_of("%s", command), quote = '\0';
    bool in_word = false;
    for (const char *next = command; *next; next++) {
        if (!quote && isspace((unsigned char)*next)) {
            if (in_word)
                *end++ = '\0';
            in_word = false;
            continue;
        }
        if (!in_word)
            append(&words, end);
        in_word = true;
        if (*next == quote)
            quote = '\0';
        else if (!quote && (*next == '\'' || *next == '"'))
            quote = *next;
        else if (*next == '\\' && quote != '\'' && next[1])
            *end++ = *++next;
        else
            *end++ = *next;
    }
    *end = '\0';
    if (quote)
        fail(EXIT_USAGE, "--%s has a %c that is never closed: %s", option->name, quote, command);
    if (!words.count)
        fail(EXIT_USAGE, "--%s needs a command", option->name);
    return words;
}

/* What getopt_long returns, apart from '?' and ':'. */
enum {
    FOUND_OPERAND = 1,
    FOUND_HELP = 'h',
    FOUND_FIRST_OPTION = UCHAR_MAX + 1
};

/* getopt_long also takes an abbreviation, whose meaning the next new option could change. */
static bool is_spelt_out(const char *word, const struct command_option *option)
{
    return after_prefix(word, text_of("--%s", option->name)) != NULL;
}

static void store(struct options *options, int found, const char *word, const char *command)
{
    int index = (found == ':' ? optopt : found) - FOUND_FIRST_OPTION;
    if (index < 0 || !is_spelt_out(word, options->table->items[index]))
        fail(EXIT_USAGE, "%s has no option %s; try: ompi-hotfix %s --help", command, word, command);
    const struct command_option *option = options->table->items[index];
    if (option->value && (found == ':' || !optarg[0]))
        fail(EXIT_USAGE, "--%s needs a value: --%s %s", option->name, option->name, option->value);
    append(&options->values[index], option->value ? optarg : "");
}

struct options parse_options(int argc, char **argv, const struct option_table *table,
                             bool takes_command)
{
    struct option known[MOST_OPTIONS + 2] = {{"help", no_argument, NULL, FOUND_HELP}};
    for (size_t i = 0; i < count_options(table); i++)
        known[i + 1] = (struct option){table->items[i]->name,
                                       table->items[i]->value ? required_argument : no_argument,
                                       NULL, FOUND_FIRST_OPTION + (int)i};
    struct options options = {.table = table};
    for (;;) {
        const char *word = argv[optind];
        int found = getopt_long(argc, argv, takes_command ? "+:h" : "-:h", known, NULL);
        if (found == -1)
            break;
        if (found == FOUND_OPERAND)
            append(&options.operands, optarg);
        else if (found == FOUND_HELP)
            options.wants_help = true;
        else
            store(&options, found, word, argv[0]);
    }
    for (int i = optind; i < argc; i++)
        append(&options.operands, argv[i]);
    options.ompi = option_text(&options, &ompi_option);
    options.launcher = option_words(&options, &launcher_option);
    return options;
}
