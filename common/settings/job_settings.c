/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/settings/job_settings.h"

#include "common/host/parameter_files.h"
#include "common/host/variables.h"
#include "common/settings/review.h"
#include "common/settings/values.h"
#include "common/state.h"

#include <stdlib.h>
#include <string.h>

/* Open MPI replaces the text with a copy of its own. */
static char **with_default(enum hotfix_parameter parameter)
{
    hotfix->texts[parameter] = (char *)hotfix_parameters[parameter].by_default;
    return &hotfix->texts[parameter];
}

static struct hotfix_setting setting_of(enum hotfix_parameter parameter)
{
    return hotfix_read_setting(parameter, hotfix->texts[parameter]);
}

long long hotfix_register_number(const mca_base_component_t *component,
                                 enum hotfix_parameter parameter)
{
    const struct hotfix_parameter_entry *entry = &hotfix_parameters[parameter];
    size_t prefix = strlen(component->mca_type_name) + strlen(component->mca_component_name) + 2;
    mca_base_component_var_register(component, entry->name + prefix, entry->help,
                                    MCA_BASE_VAR_TYPE_STRING, NULL, 0, 0, OPAL_INFO_LVL_2,
                                    MCA_BASE_VAR_SCOPE_READONLY, (void *)with_default(parameter));
    return setting_of(parameter).number;
}

static const char *short_name(enum hotfix_parameter parameter)
{
    return hotfix_parameters[parameter].name + strlen("hotfix_");
}

void hotfix_register_settings(void)
{
    for (int parameter = 0; parameter < COMMON_PARAMETER_COUNT; parameter++)
        mca_base_var_register("ompi", "hotfix", NULL, short_name(parameter),
                              hotfix_parameters[parameter].help, MCA_BASE_VAR_TYPE_STRING, NULL, 0,
                              0, OPAL_INFO_LVL_1, MCA_BASE_VAR_SCOPE_READONLY,
                              (void *)with_default(parameter));
}

void hotfix_register_synonyms(const mca_base_component_t *component)
{
    for (int parameter = 0; parameter < COMMON_PARAMETER_COUNT; parameter++) {
        struct hotfix_variable first = hotfix_variable("%s", hotfix_parameters[parameter].name);
        if (first.storage)
            mca_base_var_register_synonym(first.index, "ompi", component->mca_type_name,
                                          component->mca_component_name, short_name(parameter), 0);
    }
}

static void tell(const char *place, const char *problem)
{
    hotfix_say_once("%s%s", place, problem);
    if (hotfix->report == HOTFIX_REPORT_FIXES)
        hotfix_say("setting rank=%d problem=%s%s", hotfix_launched_rank(), place, problem);
}

static void review_settings(void)
{
    /* Kept, so that a second session says nothing again. */
    static struct hotfix_review review = {.tell = tell};
    char *paths = hotfix_parameter_files();
    for (char *rest = paths; rest;)
        hotfix_review_file(&review, strsep(&rest, ","));
    free(paths);
    hotfix_review_environment(&review);
}

void hotfix_apply_settings(void)
{
    struct hotfix_switch enable = setting_of(PARAMETER_enable).fixes;
    struct hotfix_switch disable = setting_of(PARAMETER_disable).fixes;
    struct hotfix_switch observe = setting_of(PARAMETER_observe).fixes;
    hotfix->switched_on = hotfix_switched_on(&enable, &disable);
    hotfix->redirects = setting_of(PARAMETER_redirect_imports).number;
    if (!hotfix->redirects)
        hotfix->switched_on = hotfix_without(hotfix->switched_on, hotfix_fixes_that_redirect());
    hotfix->observes = observe.all || setting_of(PARAMETER_mode).observes;
    hotfix->switched_to_observe =
        hotfix->observes ? hotfix_every_fix()
                         : hotfix_union(observe.named, hotfix_not_enabled_to_repair(&enable));
    hotfix->report = (int)setting_of(PARAMETER_report).number;
    hotfix->verbose = (int)setting_of(PARAMETER_verbose).number;
    memcpy(hotfix->log_setting, setting_of(PARAMETER_log).place, sizeof hotfix->log_setting);
    /* The tool's own jobs meet defects on purpose, and are not the site's. */
    hotfix->log_place = getenv("OMPI_HOTFIX_UNLOGGED") ? NULL : hotfix->log_setting;
    /* A plugin of another build than the first has no state to share, and leaves this to that. */
    if (hotfix->build && (hotfix_launched_rank() == 0 || hotfix->report == HOTFIX_REPORT_FIXES))
        review_settings();
}
