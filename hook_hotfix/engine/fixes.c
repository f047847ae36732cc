/* SPDX-License-Identifier: BSD-3-Clause */
#include "hook_hotfix/engine/fixes.h"

#include "common/host/patch.h"
#include "common/lib/assertion.h"
#include "hook_hotfix/lib/bindings.h"

#define HOTFIX(id, ...) extern const struct library_fix id##_fix;
#include "common/catalogue/hook.def"
#undef HOTFIX

static const struct library_fix *const fixes[HOTFIX_COUNT] = {
#define HOTFIX(id, ...) [FIX_##id] = &id##_fix,
#include "common/catalogue/hook.def"
#undef HOTFIX
};

static struct hotfix_patches patches[HOTFIX_COUNT];

static void disarm(enum hotfix_id id)
{
    hotfix_undo(&patches[id]);
    hotfix_disarm(&fixes[id]->base);
}

static void withdraw(hotfix_set refused, const char *why)
{
    for (int id = HOTFIX_COUNT - 1; id >= 0; id--)
        if (hotfix_in(refused, id))
            disarm(id);
    hotfix_stand_down_all(refused, why);
}

/* A fix that the job does not use, as its arm function has found, gets no hook. */
static const struct library_hook *hooks_of(enum hotfix_id id)
{
    return hotfix_in(hotfix->in_use, id) ? fixes[id]->hooks : NULL;
}

static bool hook_library(enum hotfix_id id)
{
    for (const struct library_hook *hook = hooks_of(id); hook && hook->name; hook++) {
        HOTFIX_ASSERT(hook->way <= hotfix_catalogue[id].way);
        if (hook->is_left_out)
            continue;
        if (hook->way == HOTFIX_BY_TABLE &&
            !hotfix_replace(&patches[id], hook->entry, hook->next, hook->ours, hook->name))
            return false;
        if (hook->way == HOTFIX_BY_IMPORT &&
            !hotfix_redirect_in_libmpi(&patches[id], hook->name, hook->next, hook->ours))
            return false;
    }
    return true;
}

static void arm_in_library(bool early)
{
    hotfix_set refused = {0};
    for (int id = 0; id < HOTFIX_COUNT; id++)
        if (fixes[id] && fixes[id]->early == early && hotfix_arm(&fixes[id]->base) &&
            !hook_library(id)) {
            disarm(id);
            hotfix_add(&refused, id);
        }
    hotfix_stand_down_all(refused, "libmpi's own calls cannot be redirected, as when it is linked "
                                   "with -Bsymbolic-functions or the system forbids it");
}

static void arm_in_callers(void)
{
    hotfix_set users = {0};
    bool added = true;
    for (int id = 0; id < HOTFIX_COUNT; id++) {
        bool armed = fixes[id] && hotfix_in(hotfix->armed, id);
        for (const struct library_hook *hook = armed ? hooks_of(id) : NULL; hook && hook->name;
             hook++)
            if (hook->way == HOTFIX_BY_CALLER) {
                hotfix_add(&users, id);
                added = added && add_binding(hook);
            }
    }
    if (added && redirect_bindings())
        return;
    restore_bindings();
    withdraw(users, "the system does not let the program's calls of MPI be redirected");
}

void arm_early_fixes(void)
{
    arm_in_library(true);
}

void arm_other_fixes(void)
{
    arm_in_library(false);
    arm_in_callers();
}

/* Hooks lie on top of one another, so they are removed in the reverse order. */
void disarm_fixes(void)
{
    restore_bindings();
    for (int early = 0; early <= 1; early++)
        for (int id = HOTFIX_COUNT - 1; id >= 0; id--)
            if (fixes[id] && fixes[id]->early == early)
                disarm(id);
}
