/* SPDX-License-Identifier: BSD-3-Clause */
/* The fixes of the catalogue, and their rules by collective. */
#ifndef SAFEBASIC_FIXES_H
#define SAFEBASIC_FIXES_H

#include "coll_safebasic/lib/descriptor.h"

struct stage {
    const struct coll_rule *rule; /* NULL ends a list */
    enum hotfix_id fix;
};

enum {
    MOST_STAGES = 32 /* of one slot: a module has a bit for each */
};

/* For each slot, the rules for its kind and form, in the order in which they repair. */
extern const struct stage *safebasic_stages[HOTFIX_COLL_SLOTS];

extern hotfix_set safebasic_armed;

/* The kinds whose blocking form no rule can apply to in this job. Their slots stay stock's. */
extern int safebasic_sound_kinds;

/* Arms each fix that the job wants. Returns NULL, or why none can work. */
const char *safebasic_arm_fixes(void);

void safebasic_disarm_fixes(void);

/* Call once the stock components and the pml are known. Finds the sound kinds, and the fixes that
 * the job has no use for. `why_all` is a reason that holds for every fix, or NULL. */
void safebasic_survey_job(const char *why_all);

#endif
