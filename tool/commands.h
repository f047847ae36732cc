/* The tool's verbs. Each returns the exit status. */
#ifndef TOOL_COMMANDS_H
#define TOOL_COMMANDS_H

#include "tool/options.h"

int command_run(const struct options *options);
int command_install(const struct options *options);
int command_uninstall(const struct options *options);
int command_status(const struct options *options);
int command_check(const struct options *options);
int command_list(const struct options *options);

#endif
