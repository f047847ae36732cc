/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef TOOL_EACH_INSTALL_H
#define TOOL_EACH_INSTALL_H

#include "tool/commands.h"

/* Runs the command for one --ompi after another, and goes on after a failure. Returns the highest
 * exit status. With --json it prints an array. */
int run_for_each_install(const struct command *command, struct options *options);

#endif
