/* SPDX-License-Identifier: BSD-3-Clause */
/* Warns if the ranks of a command ran without the plugins, as they do in a container that lacks
 * them. */
#ifndef TOOL_WATCHER_H
#define TOOL_WATCHER_H

/* Set to nothing, it asks for no watch. */
#define MARK_VARIABLE "OMPI_HOTFIX_MARK"

/* Call just before becoming the command. It sets one variable, and leaves a process that is no
 * child of the caller and ends with it at the latest. If that fails, there is only no warning. */
void start_watcher(void);

#endif
