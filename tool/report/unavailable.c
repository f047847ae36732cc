/* ompi-hotfix report in a build without Jansson, which the plugins and other commands do not need.
 */
#include "tool/commands.h"

#include <stdlib.h>

static int refuse(const struct options *options)
{
    (void)options;
    fail(EXIT_FAILURE, "this build has no report; install Jansson (Debian: libjansson-dev; RHEL: "
                       "jansson-devel) and build again");
}

const struct command report_command = {
    .name = "report",
    .run = refuse,
    .operands = "DIR|FILE...",
    .summary = "read the log (not in this build)",
    .details = "It needs the Jansson library, which configure did not find.",
};
