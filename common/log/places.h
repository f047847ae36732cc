/* SPDX-License-Identifier: BSD-3-Clause */
/* The two places that a line can go to. These run in the writer's process (writer.c), so they may
 * block and need close nothing. They return 0 or an errno. */
#ifndef HOTFIX_LOG_PLACES_H
#define HOTFIX_LOG_PLACES_H

#include "common/log/entry.h"

/* Writes nothing if another node has stored the entry already. */
int hotfix_store_in_directory(const struct hotfix_log_entry *entry);

int hotfix_send_to_syslog(const struct hotfix_log_entry *entry);

#endif
