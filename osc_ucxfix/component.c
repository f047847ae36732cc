/* osc/ucxfix wins the selection, then lets the stock component that would have won make the
 * window, and replaces entries in that window's own function table. */
#include "common/host/components.h"
#include "osc_ucxfix/selection.h"

static int open_component(void)
{
    return hotfix_open(HOTFIX_OSC);
}

static int initialize(bool progress_threads, bool mpi_threads)
{
    (void)progress_threads, (void)mpi_threads;
    selection_prepare();
    return OMPI_SUCCESS;
}

static int finalize(void)
{
    return OMPI_SUCCESS;
}

static int register_component(void)
{
    mca_base_framework_t *framework = &ompi_osc_base_framework;
    hotfix_register(&mca_osc_ucxfix_component.osc_version);
    /* Named by the user, ucxfix means osc/ucx with the fixes. */
    if (hotfix_includes(framework, "ucxfix") && !hotfix_includes(framework, "ucx"))
        hotfix_include_stock(framework, "ucx");
    return OMPI_SUCCESS;
}

HOTFIX_EXPORT ompi_osc_base_component_t mca_osc_ucxfix_component = {
    .osc_version = {OMPI_OSC_BASE_VERSION_3_0_0, HOTFIX_COMPONENT(ucxfix),
                    .mca_register_component_params = register_component,
                    .mca_open_component = open_component},
    .osc_init = initialize,
    .osc_query = selection_query,
    .osc_select = selection_select,
    .osc_finalize = finalize,
};
