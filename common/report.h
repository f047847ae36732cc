/* SPDX-License-Identifier: BSD-3-Clause */
/* Evidence of what the fixes did: MPI_T counters, and the output of hotfix_report. */
#ifndef HOTFIX_REPORT_H
#define HOTFIX_REPORT_H

#include <stdbool.h>

/* Called by the plugin that owns the shared state. */
void hotfix_report_register(void);

/* Called at the end of MPI_Init. Arranges the job's summary, if one is wanted. */
void hotfix_report_at_finalize(void);

#endif
