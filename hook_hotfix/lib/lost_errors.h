/* SPDX-License-Identifier: BSD-3-Clause */
/* A second look at the requests of MPI_Waitall, MPI_Testall and MPI_Testany, for a failure that
 * stock has passed over. Those calls cost nothing until a fix asks for it. */
#ifndef HOOK_HOTFIX_LOST_ERRORS_H
#define HOOK_HOTFIX_LOST_ERRORS_H

#include "common/state.h"

/* Does nothing unless that fix is armed. False if memory is short. */
bool watch_for_lost_errors(enum hotfix_id fix);

void stop_watching_for_lost_errors(void);

#endif
