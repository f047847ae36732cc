/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/fix.h"

#include "common/host/components.h"
#include "common/lib/assertion.h"

#include <stdlib.h>
#include <string.h>

/* The text may be in the caller's buffer. */
static void keep_reason(enum hotfix_id fix, const char *why)
{
    free(hotfix->reasons[fix]);
    hotfix->reasons[fix] = strdup(why);
}

/* Returns those that were on or observing. */
static hotfix_set turn_off(hotfix_set fixes, const char *why)
{
    if (hotfix->record_published) {
        hotfix_set promised = hotfix_intersection(hotfix->on, hotfix->peer_fixes);
        HOTFIX_ASSERT(hotfix_is_empty(hotfix_intersection(fixes, promised)));
        fixes = hotfix_without(fixes, promised);
    }
    fixes = hotfix_intersection(fixes, hotfix_union(hotfix->on, hotfix->observed));
    hotfix->on = hotfix_without(hotfix->on, fixes);
    hotfix->observed = hotfix_without(hotfix->observed, fixes);
    hotfix->stood_down = hotfix_union(hotfix->stood_down, fixes);
    for (int fix = 0; fix < HOTFIX_COUNT; fix++)
        if (hotfix_in(fixes, fix))
            keep_reason(fix, why);
    return fixes;
}

void hotfix_stand_down_all(hotfix_set fixes, const char *why)
{
    char ids[HOTFIX_IDS_SIZE];
    fixes = turn_off(fixes, why);
    if (!hotfix_is_empty(fixes))
        hotfix_say_once("standing down on %s: %s. The job runs without %s.", hotfix_hostname(), why,
                        hotfix_format_ids(fixes, ids));
}

bool hotfix_require_layouts(hotfix_set fixes, unsigned layouts)
{
    char why[HOTFIX_REASON_SIZE];
    if (!layouts || !hotfix_layouts_differ(hotfix->release, layouts, why, sizeof why))
        return true;
    if (!hotfix_is_empty(turn_off(fixes, why)) && !hotfix->unknown_layout_announced) {
        hotfix->unknown_layout_announced = true;
        hotfix_say_once("standing down on %s: %s. The job runs without the fixes that read an "
                        "unknown structure, which \"ompi-hotfix status\" lists.",
                        hotfix_hostname(), why);
    }
    return false;
}

static hotfix_set only(enum hotfix_id fix)
{
    hotfix_set alone = {0};
    hotfix_add(&alone, fix);
    return alone;
}

void hotfix_stand_down(enum hotfix_id fix, const char *why)
{
    hotfix_stand_down_all(only(fix), why);
}

bool hotfix_arm(const struct hotfix_fix *fix)
{
    if (!hotfix_is_wanted(fix->id))
        return false;
    if (hotfix_in(hotfix->armed, fix->id))
        return true;
    if (!hotfix_require_layouts(only(fix->id), fix->reads))
        return false;
    hotfix_add(&hotfix->in_use, fix->id); /* unless its arm function says otherwise */
    const char *obstacle = fix->arm ? fix->arm() : NULL;
    if (obstacle) {
        hotfix_stand_down(fix->id, obstacle);
        return false;
    }
    hotfix_add(&hotfix->armed, fix->id);
    HOTFIX_VERBOSE(HOTFIX_VERBOSE_SET_UP, "%s is armed to %s", hotfix_catalogue[fix->id].id,
                   hotfix_is_on(fix->id) ? "repair" : "observe");
    return true;
}

void hotfix_disarm(const struct hotfix_fix *fix)
{
    if (hotfix_in(hotfix->armed, fix->id) && fix->disarm)
        fix->disarm();
    hotfix_remove(&hotfix->armed, fix->id);
}

void hotfix_not_in_use(enum hotfix_id fix, const char *why)
{
    if (!hotfix_is_wanted(fix))
        return;
    hotfix_remove(&hotfix->in_use, fix);
    keep_reason(fix, why);
    HOTFIX_VERBOSE(HOTFIX_VERBOSE_SET_UP, "%s is idle: %s", hotfix_catalogue[fix].id, why);
}

struct hotfix_condition hotfix_condition_of(enum hotfix_id fix)
{
    typedef struct hotfix_condition condition;
    const struct hotfix_entry *entry = &hotfix_catalogue[fix];
    const char *reason = hotfix->reasons[fix];
    if (hotfix->host_problem[0])
        return (condition){"stood-down", hotfix->host_problem};
    if (!hotfix_in(hotfix->needed, fix))
        return (condition){"not-needed", "this release does not have the defect"};
    if (!hotfix_in(hotfix->switched_on, fix))
        return (condition){"off", !hotfix->redirects && entry->way >= HOTFIX_BY_IMPORT
                                      ? "hotfix_redirect_imports is 0"
                                      : "it is disabled"};
    if (entry->plugin == HOTFIX_IO && !hotfix->loaded[HOTFIX_IO] && !hotfix_files_are_used())
        return (condition){"not-in-use", "the job has opened no file"};
    if (entry->plugin == HOTFIX_IO && entry->scope == HOTFIX_PEERS && !hotfix->loaded[HOTFIX_HOOK])
        return (condition){"not-loaded", "it needs the hook, which is excluded or missing"};
    if (!hotfix->loaded[entry->plugin])
        return (condition){"not-loaded", "its plugin is excluded or missing"};
    if (hotfix_in(hotfix->stood_down, fix))
        return (condition){"stood-down", reason ? reason : "memory was short"};
    if (!hotfix_is_wanted(fix))
        return (condition){"cannot-observe", entry->cannot_observe};
    if (hotfix_is_on(fix) && entry->scope == HOTFIX_PEERS &&
        hotfix->job_verdict == HOTFIX_DISAGREED)
        return (condition){"stood-down", hotfix->peer_problem};
    if (!hotfix_in(hotfix->in_use, fix))
        return (condition){"not-in-use", reason ? reason : "Open MPI did not start its framework"};
    return (condition){hotfix_is_on(fix) ? "active" : "observing", ""};
}
