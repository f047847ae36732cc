/* SPDX-License-Identifier: BSD-3-Clause */
#include "hook_hotfix/engine/fixes.h"

#include "common/host/patch.h"
#include "common/lib/assertion.h"
#include "hook_hotfix/lib/bindings.h"

#define HOTFIX(id, ...)                       \
    extern const struct library_fix id##_fix; \
    extern const struct library_fix id##_fix_c __attribute__((weak, visibility("hidden")));
#include "common/catalogue/hook.def"
#undef HOTFIX

static const struct library_fix *const fixes[HOTFIX_COUNT] = {
#define HOTFIX(id, ...) [FIX_##id] = &id##_fix,
#include "common/catalogue/hook.def"
#undef HOTFIX
};

/* A fix that is compiled for MPI_X_c too has a second descriptor, which is armed with the first. */
static const struct library_fix *const large_fixes[HOTFIX_COUNT] = {
#define HOTFIX(id, ...) [FIX_##id] = HOTFIX_HAS_LARGE_CALLS ? &id##_fix_c : NULL,
#include "common/catalogue/hook.def"
#undef HOTFIX
};

static struct hotfix_patches patches[HOTFIX_COUNT];

static void disarm(enum hotfix_id id)
{
    hotfix_undo(&patches[id]);
    if (large_fixes[id] && large_fixes[id]->base.disarm)
        large_fixes[id]->base.disarm();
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
static const struct library_hook *hooks_of(const struct library_fix *fix)
{
    return fix && hotfix_in(hotfix->in_use, fix->base.id) ? fix->hooks : NULL;
}

static bool hook_library(enum hotfix_id id, const struct library_fix *fix)
{
    for (const struct library_hook *hook = hooks_of(fix); hook && hook->name; hook++) {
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
            !(hook_library(id, fixes[id]) && hook_library(id, large_fixes[id]))) {
            disarm(id);
            hotfix_add(&refused, id);
        }
    hotfix_stand_down_all(refused, "libmpi's own calls cannot be redirected, as when it is linked "
                                   "with -Bsymbolic-functions or the system forbids it");
}

/* Adds the fix to `users` if it has any. */
static bool add_bindings(const struct library_fix *fix, hotfix_set *users)
{
    bool added = true;
    for (const struct library_hook *hook = hooks_of(fix); hook && hook->name; hook++)
        if (hook->way == HOTFIX_BY_CALLER) {
            hotfix_add(users, fix->base.id);
            added = added && add_binding(hook);
        }
    return added;
}

static void arm_in_callers(void)
{
    hotfix_set users = {0};
    bool added = true;
    for (int id = 0; id < HOTFIX_COUNT; id++)
        if (hotfix_in(hotfix->armed, id) &&
            !(add_bindings(fixes[id], &users) && add_bindings(large_fixes[id], &users)))
            added = false;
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
