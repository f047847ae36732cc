#include "tool/options.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const struct description {
    enum option_flag flag;
    const char *name, *value, *help;
} descriptions[] = {
    {OPTION_OMPI, "--ompi", "PREFIX", "act on this Open MPI, and not the one on PATH"},
    {OPTION_FIRST, "--first", NULL, "outrank an installed copy; every node must see this one"},
    {OPTION_USER, "--user", NULL, "use ~/.openmpi/components, for your own jobs only"},
    {OPTION_DRY_RUN, "--dry-run", NULL, "print the changes and make none"},
    {OPTION_SHARED, "--shared", NULL, "other nodes use the directory, though it looks local"},
    {OPTION_PURGE, "--purge", NULL, "also remove what is kept for jobs on other nodes"},
    {OPTION_ALL, "--all", NULL, "run every case, and not only the quick ones"},
    {OPTION_LAUNCHER, "--launcher", "COMMAND", "start jobs with this, such as 'srun --mpi=pmix'"},
    {OPTION_RANKS, "--ranks", "N", "the size of the job (default 2)"},
    {OPTION_JOBS, "--jobs", "N", "how many cases run at a time"},
    {OPTION_JSON, "--json", NULL, "print JSON"},
    {OPTION_MARKDOWN, "--markdown", NULL, "print a page of Markdown"},
    {OPTION_HELP, "--help", NULL, "print this help"},
};

void describe_options(FILE *out, unsigned allowed)
{
    for (size_t i = 0; i < COUNT_OF(descriptions); i++) {
        const struct description *option = &descriptions[i];
        if ((allowed | OPTION_HELP) & option->flag)
            fprintf(out, "  %-20s %s\n",
                    text_of("%s %s", option->name, option->value ? option->value : ""),
                    option->help);
    }
}

/* Quotes and backslashes group words. Nothing is expanded. */
static struct list words_of(const char *command)
{
    struct list words = {0};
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
        fail(EXIT_USAGE, "--launcher has a %c that is never closed: %s", quote, command);
    if (!words.count)
        fail(EXIT_USAGE, "--launcher needs a command");
    return words;
}

static int positive_number(const char *name, const char *text)
{
    char *end;
    long number = strtol(text, &end, 10);
    if (*end || number < 1 || number > INT_MAX)
        fail(EXIT_USAGE, "%s needs a positive number, not \"%s\"", name, text);
    return (int)number;
}

static void store(struct options *options, const struct description *option, const char *value)
{
    if (!value || !value[0])
        fail(EXIT_USAGE, "%s needs a value: %s %s", option->name, option->name, option->value);
    if (option->flag == OPTION_OMPI)
        options->ompi = value;
    else if (option->flag == OPTION_LAUNCHER)
        options->launcher = words_of(value);
    else if (option->flag == OPTION_RANKS)
        options->ranks = positive_number(option->name, value);
    else
        options->jobs = positive_number(option->name, value);
}

/* Returns how many words it took. */
static int parse_option(struct options *options, char **words, const char *verb, unsigned allowed)
{
    for (size_t i = 0; i < COUNT_OF(descriptions); i++) {
        const struct description *option = &descriptions[i];
        const char *rest = after_prefix(same_text(*words, "-h") ? "--help" : *words, option->name);
        if (!(allowed & option->flag) || !rest || (*rest && (*rest != '=' || !option->value)))
            continue;
        options->given |= option->flag;
        if (option->value)
            store(options, option, *rest ? rest + 1 : words[1]);
        return option->value && !*rest ? 2 : 1;
    }
    fail(EXIT_USAGE, "%s has no option %s; try: ompi-hotfix %s --help", verb, *words, verb);
}

struct options parse_options(int argc, char **argv, unsigned allowed, bool takes_command)
{
    struct options options = {0};
    bool ended = false;
    for (int i = 1; i < argc;) {
        if (ended || argv[i][0] != '-') {
            append(&options.operands, argv[i++]);
            ended |= takes_command;
        } else if (same_text(argv[i], "--")) {
            ended = true;
            i++;
        } else {
            i += parse_option(&options, argv + i, argv[0], allowed | OPTION_HELP);
        }
    }
    return options;
}
