/* SPDX-License-Identifier: BSD-3-Clause */
#include "coll_safebasic/engine/fixes.h"

#include <stdlib.h>

#define HOTFIX(id, ...) extern const struct coll_fix id##_fix;
#include "common/catalogue/coll.def"
#undef HOTFIX

static const struct coll_fix *const fixes[] = {
#define HOTFIX(id, ...) &id##_fix,
#include "common/catalogue/coll.def"
#undef HOTFIX
};

enum {
    FIX_COUNT = sizeof fixes / sizeof *fixes
};

const struct stage *safebasic_stages[HOTFIX_COLL_SLOTS];
hotfix_set safebasic_armed;
int safebasic_sound_kinds;

static struct stage *all_stages;

/* Returns how many there are. `stages` may be NULL. */
static size_t list_stages(enum kind kind, enum form form, struct stage *stages)
{
    size_t count = 0;
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++)
        for (int i = 0; i < FIX_COUNT; i++)
            for (const struct coll_rule *const *rule = fixes[i]->rules; *rule; rule++) {
                if ((*rule)->phase != phase || !((*rule)->kinds & ONLY(kind)) ||
                    !((*rule)->forms & ONLY(form)))
                    continue;
                if (stages)
                    stages[count] = (struct stage){*rule, fixes[i]->base.id};
                count++;
            }
    return count;
}

static const char *list_all_stages(void)
{
    size_t total = 0;
    for (enum form form = BLOCKING; form < FORM_COUNT; form++)
        for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
            size_t count = list_stages(kind, form, NULL);
            if (count > MOST_STAGES)
                return "one collective has more rules than the engine can hold";
            total += count + 1;
        }
    struct stage *next = all_stages = calloc(total, sizeof *all_stages);
    if (!next)
        return "memory was short";
    for (enum form form = BLOCKING; form < FORM_COUNT; form++)
        for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
            safebasic_stages[slot_of(kind, form)] = next;
            next += list_stages(kind, form, next) + 1;
        }
    return NULL;
}

const char *safebasic_arm_fixes(void)
{
    const char *obstacle = list_all_stages();
    for (int i = 0; i < FIX_COUNT && !obstacle; i++)
        if (hotfix_arm(&fixes[i]->base))
            hotfix_add(&safebasic_armed, fixes[i]->base.id);
    return obstacle;
}

void safebasic_disarm_fixes(void)
{
    for (int i = 0; i < FIX_COUNT; i++)
        if (hotfix_in(safebasic_armed, fixes[i]->base.id))
            hotfix_disarm(&fixes[i]->base);
    safebasic_armed = (hotfix_set){0};
    free(all_stages);
    all_stages = NULL;
}

static bool needs_any(const struct stage *stage)
{
    for (; stage->rule; stage++)
        if (!stage->rule->is_needed || stage->rule->is_needed())
            return true;
    return false;
}

void safebasic_survey_job(const char *why_all)
{
    safebasic_sound_kinds = 0;
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        if (!needs_any(safebasic_stages[slot_of(kind, BLOCKING)]))
            safebasic_sound_kinds |= ONLY(kind);
    for (int i = 0; i < FIX_COUNT; i++) {
        const char *why = why_all || !fixes[i]->why_idle ? why_all : fixes[i]->why_idle();
        if (why)
            hotfix_not_in_use(fixes[i]->base.id, why);
    }
}
