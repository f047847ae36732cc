#include "tool/commands.h"
#include "tool/support.h"

#include <stdio.h>
#include <string.h>

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *usage;
} commands[] = {
    {"run", command_run, "run -- COMMAND...   run a command with the fixes active"},
};

enum {
    COMMAND_COUNT = sizeof commands / sizeof *commands
};

int main(int argc, char **argv)
{
    for (int i = 0; i < COMMAND_COUNT && argc > 1; i++)
        if (strcmp(argv[1], commands[i].name) == 0)
            return commands[i].run(argc - 1, argv + 1);
    for (int i = 0; i < COMMAND_COUNT; i++)
        fprintf(stderr, "usage: ompi-hotfix %s\n", commands[i].usage);
    return EXIT_USAGE;
}
