/* SPDX-License-Identifier: BSD-3-Clause */
/* For a fix of scope HOTFIX_PEERS that sees no communicator. Its results must be the same on all
 * ranks, so it repairs only if the whole job has it. */
#ifndef HOOK_HOTFIX_WHOLE_JOB_H
#define HOOK_HOTFIX_WHOLE_JOB_H

#include "common/agreement.h"
#include "common/findings.h"

/* Takes the place of count_repair. */
static inline bool count_repair_in_job(enum hotfix_id fix)
{
    return hotfix_is_on(fix) && (hotfix->job_verdict == HOTFIX_AGREED || hotfix_agreed_in_job()) &&
           count_repair(fix);
}

#endif
