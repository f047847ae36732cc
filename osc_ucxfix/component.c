/* osc/ucxfix wins the selection, then lets the stock component that would have won make the
 * window, and replaces entries in that window's own function table. */
#include "common/host/components.h"
#include "common/plugin.h"

#include <limits.h>

extern mca_base_framework_t ompi_osc_base_framework;
extern ompi_osc_base_component_t mca_osc_ucxfix_component;

static int open_component(void)
{
    return hotfix_open(HOTFIX_OSC);
}

static int initialize(bool progress_threads, bool mpi_threads)
{
    (void)progress_threads, (void)mpi_threads;
    return OMPI_SUCCESS;
}

static int finalize(void)
{
    return OMPI_SUCCESS;
}

/* The first of the highest priority, as in the framework's own choice. */
static const ompi_osc_base_component_t *stock_winner(ompi_win_t *win, void **base, size_t size,
                                                     int unit, ompi_communicator_t *comm,
                                                     opal_info_t *info, int flavor)
{
    const ompi_osc_base_component_t *winner = NULL;
    int best = -1;
    mca_base_component_list_item_t *item;
    OPAL_LIST_FOREACH (item, &ompi_osc_base_framework.framework_components,
                       mca_base_component_list_item_t) {
        const ompi_osc_base_component_t *rival = (const void *)item->cli_component;
        if (rival == &mca_osc_ucxfix_component)
            continue;
        int priority = rival->osc_query(win, base, size, unit, comm, info, flavor);
        if (priority > best) {
            best = priority;
            winner = rival;
        }
    }
    return winner;
}

static int query(ompi_win_t *win, void **base, size_t size, int unit, ompi_communicator_t *comm,
                 opal_info_t *info, int flavor)
{
    (void)win, (void)base, (void)size, (void)unit, (void)comm, (void)info, (void)flavor;
    return hotfix_layout_holds() ? INT_MAX : -1;
}

static int select_module(ompi_win_t *win, void **base, size_t size, int unit,
                         ompi_communicator_t *comm, opal_info_t *info, int flavor, int *model)
{
    const ompi_osc_base_component_t *stock =
        stock_winner(win, base, size, unit, comm, info, flavor);
    if (!stock)
        return OMPI_ERR_NOT_SUPPORTED;
    return stock->osc_select(win, base, size, unit, comm, info, flavor, model);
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
    .osc_query = query,
    .osc_select = select_module,
    .osc_finalize = finalize,
};
