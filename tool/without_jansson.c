/* SPDX-License-Identifier: BSD-3-Clause */
/* The commands that read the log, in a build that cannot. Nothing else needs Jansson. */
#include "tool/commands.h"

#include <stdlib.h>

static const char remedy[] = "This command needs the Jansson library. Install it (Debian: "
                             "libjansson-dev; RHEL: jansson-devel), and build again.";

static int refuse(const struct options *options)
{
    (void)options;
    fail(EXIT_FAILURE, "%s", remedy);
}

const struct command report_command = {
    .name = "report",
    .run = refuse,
    .operands = "DIR|FILE...",
    .summary = "not in this build",
    .details = remedy,
};

const struct command diagnose_command = {
    .name = "diagnose",
    .run = refuse,
    .operands = "[--] COMMAND...",
    .takes_command = true,
    .summary = "not in this build",
    .details = remedy,
};
