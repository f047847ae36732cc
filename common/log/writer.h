/* SPDX-License-Identifier: BSD-3-Clause */
/* Takes a line to the log without putting the job at risk. */
#ifndef HOTFIX_LOG_WRITER_H
#define HOTFIX_LOG_WRITER_H

#include "common/log/entry.h"

/* Takes over the entry, which must come from calloc. Returns 0 or an errno. After ETIMEDOUT the
 * line may yet arrive. */
int hotfix_log_write(struct hotfix_log_entry *entry);

#endif
