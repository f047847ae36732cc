/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/plugin.h"

#include "common/agreement.h"
#include "common/host/variables.h"
#include "common/lib/checksum.h"
#include "common/log/log.h"
#include "common/report.h"
#include "common/roll_call.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct hotfix_state own_state;
struct hotfix_state *hotfix = &own_state;

/* Starts afresh, since the Sessions model may initialise MPI more than once. */
static void become_owner(void)
{
    hotfix_map_clear(&own_state.known_ranges);
    for (int fix = 0; fix < HOTFIX_COUNT; fix++)
        free(own_state.reasons[fix]);
    hotfix = &own_state;
    own_state = (struct hotfix_state){.build = hotfix_fingerprint() + HOTFIX_SERIES,
                                      .peer_fixes = hotfix_fixes_with_scope(HOTFIX_PEERS),
                                      .log = own_state.log,
                                      .patch_lock = PTHREAD_MUTEX_INITIALIZER,
                                      .agreement_lock = PTHREAD_MUTEX_INITIALIZER};
    hotfix_host_examine(&hotfix->release, hotfix->host_problem, sizeof hotfix->host_problem);

    mca_base_var_register("ompi", "hotfix", NULL, "build", "Identifies the plugins' build",
                          MCA_BASE_VAR_TYPE_UNSIGNED_LONG_LONG, NULL, 0,
                          MCA_BASE_VAR_FLAG_INTERNAL | MCA_BASE_VAR_FLAG_DEFAULT_ONLY,
                          OPAL_INFO_LVL_9, MCA_BASE_VAR_SCOPE_CONSTANT, &hotfix->build);
    hotfix_register_settings();
    hotfix_report_register();
}

static void join_owner(struct hotfix_state *shared, const mca_base_component_t *component)
{
    if (shared->build == hotfix_fingerprint() + HOTFIX_SERIES) {
        hotfix = shared;
        return;
    }
    hotfix = &own_state;
    own_state = (struct hotfix_state){0};
    snprintf(hotfix->host_problem, sizeof hotfix->host_problem,
             "mca_%s_%s.so (%s) is of another build than the plugins loaded before it",
             component->mca_type_name, component->mca_component_name, HOTFIX_VERSION);
}

/* Shows in ompi_info which fixes a component carries. */
static void list_fixes(const mca_base_component_t *component, enum hotfix_plugin plugin)
{
    static char ids[HOTFIX_IDS_SIZE];
    static char *value;
    value = hotfix_format_ids(hotfix_fixes_of(plugin), ids);
    mca_base_component_var_register(
        component, "fixes", "This component's fixes, for hotfix_disable and hotfix_enable",
        MCA_BASE_VAR_TYPE_STRING, NULL, 0, MCA_BASE_VAR_FLAG_DEFAULT_ONLY, OPAL_INFO_LVL_1,
        MCA_BASE_VAR_SCOPE_CONSTANT, &value);
}

void hotfix_register(const mca_base_component_t *component)
{
    struct hotfix_state *shared = hotfix_variable("hotfix_build").storage;
    if (shared)
        join_owner(shared, component);
    else
        become_owner();

    enum hotfix_plugin plugin = 0;
    while (strcmp(hotfix_plugin_names[plugin].framework, component->mca_type_name) != 0)
        plugin++;
    if (plugin == HOTFIX_HOOK)
        hotfix_register_synonyms(component);
    list_fixes(component, plugin);
}

static void announce_standing_down(void)
{
    hotfix_say_once("standing down on %s: %s. The job runs without these fixes.", hotfix_hostname(),
                    hotfix->host_problem);
}

/* Tells `ompi-hotfix run` that the plugins have reached its job; see tool/run/watcher.c. */
static void remove_mark(void)
{
    const char *mark = getenv("OMPI_HOTFIX_MARK");
    if (mark)
        rmdir(mark);
}

static void read_switches(void)
{
    remove_mark();
    hotfix_apply_settings();
    for (int fix = 0; fix < HOTFIX_COUNT; fix++)
        if (hotfix_release_in(hotfix->release, hotfix_catalogue[fix].releases))
            hotfix_add(&hotfix->needed, fix);
    /* The last check of the layout comes too late to tell peers, so they must have the same. */
    hotfix_require_same(hotfix->release.patch);
    if (hotfix->host_problem[0])
        announce_standing_down();
    hotfix->switches_read = true;
}

void hotfix_require_same(long long value)
{
    hotfix->settings =
        hotfix_checksum(hotfix->settings ^ HOTFIX_EMPTY_CHECKSUM, &value, sizeof value);
}

void hotfix_join_job(void)
{
    hotfix_roll_call_arrange();
    hotfix_log_open();
}

/* Turns on those of `fixes` that the job wants, and returns whether there are any. */
static bool turn_on(hotfix_set fixes)
{
    bool wanted = false;
    for (int fix = 0; fix < HOTFIX_COUNT; fix++) {
        const struct hotfix_entry *entry = &hotfix_catalogue[fix];
        bool observes = entry->cannot_repair || hotfix_in(hotfix->switched_to_observe, fix);
        if (!hotfix_in(fixes, fix) || !hotfix_in(hotfix->needed, fix) ||
            !hotfix_in(hotfix->switched_on, fix) || (observes && entry->cannot_observe))
            continue;
        hotfix_add(observes ? &hotfix->observed : &hotfix->on, fix);
        wanted = true;
    }
    return wanted;
}

int hotfix_open(enum hotfix_plugin plugin)
{
    if (!hotfix->switches_read)
        read_switches();
    hotfix->loaded[plugin] = true;
    if (hotfix->host_problem[0])
        return OMPI_ERR_NOT_AVAILABLE;

    hotfix_set own = hotfix_fixes_of(plugin);
    /* io opens after the record is published, so the hook speaks for these; see file_vote.h. */
    hotfix_set promised = hotfix_intersection(hotfix_fixes_of(HOTFIX_IO), hotfix->peer_fixes);
    if (plugin == HOTFIX_HOOK) {
        /* On 4.1 the hook opens before the runtime starts. It joins later. */
        turn_on(hotfix_union(own, promised));
        return OMPI_SUCCESS;
    }
    bool wanted = turn_on(hotfix->loaded[HOTFIX_HOOK] ? own : hotfix_without(own, promised));
    if (plugin == HOTFIX_IO)
        hotfix_log_open();
    else
        hotfix_join_job();
    return wanted ? OMPI_SUCCESS : OMPI_ERR_NOT_AVAILABLE;
}

static void confirm_layout(void)
{
    hotfix->layout_confirmed = true;
    if (hotfix_host_communicators_match()) {
        hotfix_log_job();
        return;
    }
    hotfix->on = hotfix->observed = (hotfix_set){0};
    snprintf(hotfix->host_problem, sizeof hotfix->host_problem,
             "this Open MPI's communicators have the expected size but other fields; build "
             "ompi-hotfix with --with-ompi-source=TARBALL from its own source");
    announce_standing_down();
}

bool hotfix_layout_holds(void)
{
    if (!hotfix->layout_confirmed)
        confirm_layout();
    return !hotfix->host_problem[0];
}

hotfix_set hotfix_fixes_for(ompi_communicator_t *comm)
{
    if (!hotfix_layout_holds())
        return (hotfix_set){0};
    if (hotfix_is_empty(hotfix_intersection(hotfix->on, hotfix->peer_fixes)) ||
        hotfix_agreed_on(comm))
        return hotfix->on;
    return hotfix_without(hotfix->on, hotfix->peer_fixes);
}
