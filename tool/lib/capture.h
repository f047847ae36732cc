/* SPDX-License-Identifier: BSD-3-Clause */
/* Short helper programs. No shell is involved. */
#ifndef TOOL_CAPTURE_H
#define TOOL_CAPTURE_H

#include "tool/lib/support.h"

/* Changes this process's environment. An item is NAME=VALUE, or a NAME to remove. */
void change_environment(struct list changes);

/* The standard output of a program, or NULL if it could not be run or failed. */
char *output_of(char *const argv[], struct list environment);

/* The first such executable on PATH, or NULL. */
char *find_program(const char *name);

#endif
