/* What a plugin calls: its life cycle, whether a fix is on, and the counters. */
#ifndef HOTFIX_PLUGIN_H
#define HOTFIX_PLUGIN_H

#include "common/host/host.h"
#include "common/message.h"
#include "common/state.h"

#define HOTFIX_EXPORT __attribute__((visibility("default")))

/* The fields of mca_base_component_t that follow the framework's version macro. */
#define HOTFIX_COMPONENT(name)                                                \
    .mca_component_name = #name, .mca_component_major_version = HOTFIX_MAJOR, \
    .mca_component_minor_version = HOTFIX_MINOR, .mca_component_release_version = HOTFIX_PATCH

/* Call first in a component's register function. The host may be of any series or layout, so
 * until hotfix_open succeeds a component does nothing but register parameters. */
void hotfix_register(const mca_base_component_t *component);

/* A condition of the host or the process without which some fixes cannot work. */
struct hotfix_guard {
    hotfix_set fixes;
    const char *(*obstacle)(void); /* NULL if they can work, or else why not */
};

/* The result of a component's open function. It declines if the host is unknown, or if none of
 * the plugin's fixes is on. The guards run here, on a known host, and before peers learn which
 * fixes this process has. Nothing can turn a fix of scope HOTFIX_PEERS off later. */
int hotfix_open_guarded(enum hotfix_plugin plugin, const struct hotfix_guard *guards, size_t count);

static inline int hotfix_open(enum hotfix_plugin plugin)
{
    return hotfix_open_guarded(plugin, NULL, 0);
}

/* Call in the open function, for a setting that steers a fix of scope HOTFIX_PEERS. Those fixes
 * stand down in a job whose ranks give different values. */
void hotfix_require_same(long long value);

/* For an obstacle that shows only after the open function. It leaves alone the fixes of scope
 * HOTFIX_PEERS, on which peers rely by then. */
void hotfix_stand_down_local(hotfix_set fixes, const char *why);

/* The last check of the host, possible once it has made its first communicator. If it fails,
 * every fix goes off. Call it, or hotfix_fixes_for, before reading a communicator's fields. */
bool hotfix_layout_holds(void);

/* For a fix of scope HOTFIX_LOCAL. */
static inline bool hotfix_is_on(enum hotfix_id fix)
{
    return hotfix_in(hotfix->on, fix);
}

/* The fixes to use on `comm`: the local ones that are on, and those of scope HOTFIX_PEERS if
 * every member of both groups has the same. All members get the same answer about the latter.
 * It sends no message, but may visit each member: ask once for a communicator or window. */
hotfix_set hotfix_fixes_for(ompi_communicator_t *comm);

/* Records that a fix changed what stock would have done. */
static inline void hotfix_count(enum hotfix_id fix)
{
    if (opal_using_threads())
        __atomic_fetch_add(&hotfix->counters[fix], 1, __ATOMIC_RELAXED);
    else
        hotfix->counters[fix]++;
}

#endif
