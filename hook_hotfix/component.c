/* SPDX-License-Identifier: BSD-3-Clause */
/* The hook carries the fixes of libmpi itself, and lets the other plugins in.
 *
 * An include list such as OMPI_MCA_pml=ob1 keeps every other component from being loaded, ours
 * too. Hooks open before those frameworks, so this one adds our plugin as each of them opens.
 * The job's own setting, and what its children inherit, stay as they were. */
#include "common/file_vote.h"
#include "common/host/components.h"
#include "common/host/patch.h"
#include "common/host/runtime.h"
#include "common/plugin.h"
#include "common/report.h"
#include "hook_hotfix/engine/fixes.h"

#include "opal/mca/base/mca_base_component_repository.h"

#include <stdio.h>
#include <stdlib.h>

extern mca_base_framework_t ompi_coll_base_framework, ompi_osc_base_framework;

static int open_coll(mca_base_open_flag_t flags);
static int open_osc(mca_base_open_flag_t flags);
static int open_pml(mca_base_open_flag_t flags);
static int open_io(mca_base_open_flag_t flags);

static struct watch {
    mca_base_framework_t *framework;
    mca_base_framework_open_fn_t our_open, stock_open;
} watches[] = {
    [HOTFIX_COLL] = {&ompi_coll_base_framework, open_coll, NULL},
    [HOTFIX_OSC] = {&ompi_osc_base_framework, open_osc, NULL},
    [HOTFIX_PML] = {&ompi_pml_base_framework, open_pml, NULL},
    [HOTFIX_IO] = {&ompi_io_base_framework, open_io, NULL},
};

enum {
    WATCH_COUNT = sizeof watches / sizeof *watches
};

static int open_with_plugin(enum hotfix_plugin plugin, mca_base_open_flag_t flags)
{
    const struct watch *watch = &watches[plugin];
    mca_base_framework_t *framework = watch->framework;
    const char *name = hotfix_plugin_names[plugin].component;
    char *users = framework->framework_selection, *extended = NULL;

    if (hotfix_has_include_list(framework) && !hotfix_includes(framework, name) &&
        hotfix_load_plugin(framework, name) && asprintf(&extended, "%s,%s", users, name) < 0)
        extended = NULL;
    if (extended)
        HOTFIX_WRITE(framework->framework_selection, extended);
    int status = watch->stock_open ? watch->stock_open(flags)
                                   : mca_base_framework_components_open(framework, flags);
    HOTFIX_WRITE(framework->framework_selection, users);
    free(extended);
    return status;
}

static int open_coll(mca_base_open_flag_t flags)
{
    return open_with_plugin(HOTFIX_COLL, flags);
}

static int open_osc(mca_base_open_flag_t flags)
{
    return open_with_plugin(HOTFIX_OSC, flags);
}

static int open_pml(mca_base_open_flag_t flags)
{
    int status = open_with_plugin(HOTFIX_PML, flags);
    if (status == OMPI_SUCCESS)
        hotfix_join_job();
    return status;
}

static int open_io(mca_base_open_flag_t flags)
{
    int status = open_with_plugin(HOTFIX_IO, flags);
    if (status == OMPI_SUCCESS)
        hotfix_keep_promise_to_vote();
    return status;
}

static struct hotfix_patches patches;

static int open_component(void)
{
    int status = hotfix_open(HOTFIX_HOOK);
    for (int i = 0; i < WATCH_COUNT && status == OMPI_SUCCESS; i++) {
        struct watch *watch = &watches[i];
        if (!hotfix_replace(&patches, &watch->framework->framework_open, &watch->stock_open,
                            (void *)watch->our_open, "a framework's open function"))
            hotfix_say("out of memory, so a list of %s components will leave the plugin out",
                       watch->framework->framework_name);
    }
    if (status == OMPI_SUCCESS) {
        hotfix->before_record = arm_other_fixes;
        arm_early_fixes();
    }
    return status;
}

static int close_component(void)
{
    hotfix_runtime_prepare_next_session();
    disarm_fixes();
    hotfix_undo(&patches);
    return OMPI_SUCCESS;
}

static void after_init(int argc, char **argv, int requested, int *provided)
{
    (void)argc, (void)argv, (void)requested, (void)provided;
    /* This rank may be the one to tell the user, even if none of its plugins has asked yet. */
    (void)hotfix_fixes_for(MPI_COMM_WORLD);
    if (!hotfix_layout_holds())
        disarm_fixes();
    hotfix_report_at_finalize();
}

static int register_component(void);

HOTFIX_EXPORT ompi_hook_base_component_t mca_hook_hotfix_component = {
    .hookm_version = {OMPI_HOOK_BASE_VERSION_1_0_0, HOTFIX_COMPONENT(hotfix),
                      .mca_register_component_params = register_component,
                      .mca_open_component = open_component, .mca_close_component = close_component},
    .hookm_mpi_init_bottom = after_init,
};

/* `ompi-hotfix run` sets the search path under its long name. That hides a path which a script
 * sets later under the short one. */
static void restore_hidden_path(void)
{
    const char *hidden = getenv("OMPI_MCA_mca_base_component_path");
    if (hidden && getenv("OMPI_HOTFIX_RUN"))
        mca_base_component_repository_add(hidden);
}

static int register_component(void)
{
    restore_hidden_path();
    hotfix_register(&mca_hook_hotfix_component.hookm_version);
    return OMPI_SUCCESS;
}
