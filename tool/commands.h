/* SPDX-License-Identifier: BSD-3-Clause */
/* The tool's commands. Each is defined in its own file, and listed in main.c. */
#ifndef TOOL_COMMANDS_H
#define TOOL_COMMANDS_H

#include "tool/options.h"

struct command {
    const char *name;
    int (*run)(const struct options *options); /* returns the exit status */
    struct option_table options;
    const char *operands; /* as the help shows them, or NULL if it takes none */
    bool takes_command;   /* the first operand ends the options */
    const char *summary, *details;
};

extern const struct command check_command;
extern const struct command run_command;
extern const struct command install_command;
extern const struct command installs_command;
extern const struct command status_command;
extern const struct command uninstall_command;
extern const struct command list_command;
extern const struct command report_command;
extern const struct command explain_command;
extern const struct command diagnose_command;

#endif
