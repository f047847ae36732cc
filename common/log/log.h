/* SPDX-License-Identifier: BSD-3-Clause */
/* The log that hotfix_log asks for: a line for each job, and one for the first time that a fix
 * finds the job hit or exposed. Without hotfix_log these functions do nothing. See docs/log.md. */
#ifndef HOTFIX_LOG_H
#define HOTFIX_LOG_H

#include "common/state.h"

/* Call as a coll, osc or pml component opens. It writes nothing. */
void hotfix_log_open(void);

/* Call after the exchange of data at start-up, which a wait for the log must not hold up. */
void hotfix_log_job(void);

/* Call within the program's MPI call. It returns when the line is written, or is overdue. */
void hotfix_log_event(enum hotfix_id fix, enum hotfix_finding finding, const char *call,
                      const char *shape);

#endif
