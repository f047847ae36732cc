/* SPDX-License-Identifier: BSD-3-Clause */
/* The few lines that end a diagnosis, for a reply to a ticket. */
#ifndef TOOL_VERDICT_H
#define TOOL_VERDICT_H

#include "tool/diagnose/search.h"

/* Words that a shell would take apart are quoted, and nothing in them can steer a terminal. */
char *shown_command(struct list words);

/* Returns whether the runs answered the question. */
bool print_verdict(const struct experiment *experiment, const struct diagnosis *diagnosis,
                   bool is_installed);

#endif
