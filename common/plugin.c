#include "common/plugin.h"

#include "common/agreement.h"
#include "common/host/variables.h"
#include "common/lib/checksum.h"
#include "common/log/log.h"
#include "common/report.h"
#include "common/roll_call.h"
#include "common/switches.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static struct hotfix_state own_state;
struct hotfix_state *hotfix = &own_state;

static const struct parameter {
    const char *name;
    mca_base_var_type_t type;
    size_t offset;
    const char *help;
} parameters[] = {
    {"disable", MCA_BASE_VAR_TYPE_STRING, offsetof(struct hotfix_state, disable),
     "Fixes to turn off: ids separated by commas, or \"all\""},
    {"enable", MCA_BASE_VAR_TYPE_STRING, offsetof(struct hotfix_state, enable),
     "Fixes to turn on beyond the default ones: ids separated by commas, or \"all\""},
    {"report", MCA_BASE_VAR_TYPE_INT, offsetof(struct hotfix_state, report),
     "What the fixes did, printed at the end: 0 nothing, 1 a summary of the job, 2 a line for "
     "each process, 3 also a line for each fix"},
    {"mode", MCA_BASE_VAR_TYPE_STRING, offsetof(struct hotfix_state, mode),
     "\"repair\" (the default), or \"observe\" to detect the defects and leave all calls alone"},
    {"observe", MCA_BASE_VAR_TYPE_STRING, offsetof(struct hotfix_state, observe),
     "Fixes that only observe: ids separated by commas, or \"all\""},
    {"verbose", MCA_BASE_VAR_TYPE_INT, offsetof(struct hotfix_state, verbose),
     "Decisions to print: 0 none, 1 those at start-up and for each communicator and window, 2 also "
     "those for each call"},
    {"log", MCA_BASE_VAR_TYPE_STRING, offsetof(struct hotfix_state, log_place),
     "Where to record each job and the defects that it meets: a directory, or \"syslog\""},
};

enum {
    PARAMETER_COUNT = sizeof parameters / sizeof *parameters
};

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
    for (int i = 0; i < PARAMETER_COUNT; i++)
        mca_base_var_register("ompi", "hotfix", NULL, parameters[i].name, parameters[i].help,
                              parameters[i].type, NULL, 0, 0, OPAL_INFO_LVL_1,
                              MCA_BASE_VAR_SCOPE_READONLY, (char *)hotfix + parameters[i].offset);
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

/* ompi_info shows only the parameters of frameworks that it knows, so ours get a second name. */
static void add_synonyms(const mca_base_component_t *component)
{
    for (int i = 0; i < PARAMETER_COUNT; i++) {
        struct hotfix_variable first = hotfix_variable("hotfix_%s", parameters[i].name);
        if (first.storage)
            mca_base_var_register_synonym(first.index, "ompi", component->mca_type_name,
                                          component->mca_component_name, parameters[i].name, 0);
    }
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
        add_synonyms(component);
    else
        list_fixes(component, plugin);
}

static struct hotfix_switch read_switch(const char *name, const char *value)
{
    struct hotfix_switch parsed = hotfix_switch_parse(value);
    if (parsed.unknown[0]) {
        char ids[HOTFIX_IDS_SIZE];
        hotfix_format_ids(hotfix_every_fix(), ids);
        hotfix_say_once("%s: ignoring \"%s\", which names no fix. The valid ids are: all, %s", name,
                        parsed.unknown, ids);
    }
    return parsed;
}

static void announce_standing_down(void)
{
    hotfix_say_once("standing down on %s: %s. The job runs without these fixes.", hotfix_hostname(),
                    hotfix->host_problem);
}

static void read_switches(void)
{
    struct hotfix_switch enable = read_switch("hotfix_enable", hotfix->enable);
    struct hotfix_switch disable = read_switch("hotfix_disable", hotfix->disable);
    struct hotfix_switch observe = read_switch("hotfix_observe", hotfix->observe);
    observe.all |= hotfix->mode && strcasecmp(hotfix->mode, "observe") == 0;
    hotfix->switched_on = hotfix_switched_on(&enable, &disable);
    hotfix->switched_to_observe = observe.all ? hotfix_every_fix() : observe.named;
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

int hotfix_open(enum hotfix_plugin plugin)
{
    if (!hotfix->switches_read)
        read_switches();
    hotfix->loaded[plugin] = true;
    if (hotfix->host_problem[0])
        return OMPI_ERR_NOT_AVAILABLE;
    /* On 4.1 the hook opens before the runtime starts. */
    if (plugin == HOTFIX_HOOK)
        return OMPI_SUCCESS;

    bool wanted = false;
    for (int fix = 0; fix < HOTFIX_COUNT; fix++) {
        const struct hotfix_entry *entry = &hotfix_catalogue[fix];
        bool observes = hotfix_in(hotfix->switched_to_observe, fix);
        if (entry->plugin != plugin || !hotfix_in(hotfix->needed, fix) ||
            !hotfix_in(hotfix->switched_on, fix) || (observes && entry->cannot_observe))
            continue;
        hotfix_add(observes ? &hotfix->observed : &hotfix->on, fix);
        wanted = true;
    }
    hotfix_roll_call_arrange();
    hotfix_log_open();
    return wanted ? OMPI_SUCCESS : OMPI_ERR_NOT_AVAILABLE;
}

int hotfix_open_and_arm(enum hotfix_plugin plugin)
{
    int status = hotfix_open(plugin);
    for (int fix = 0; fix < HOTFIX_COUNT; fix++)
        if (hotfix_catalogue[fix].plugin == plugin)
            hotfix_arm(&(struct hotfix_fix){.id = fix});
    return status;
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
             "this Open MPI's communicators have the expected size but other fields");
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
