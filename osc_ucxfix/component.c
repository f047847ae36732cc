/* SPDX-License-Identifier: BSD-3-Clause */
/* osc/ucxfix wins the selection, then lets the stock component that would have won make the
 * window, and replaces entries in that window's own function table. */
#include "common/host/components.h"
#include "osc_ucxfix/engine/fixes.h"
#include "osc_ucxfix/engine/rules.h"
#include "osc_ucxfix/engine/selection.h"
#include "osc_ucxfix/lib/own_window/own_window.h"
#include "osc_ucxfix/lib/parameters.h"
#include "osc_ucxfix/lib/substitute_ops.h"

struct parameters parameters;

static int open_component(void)
{
    int status = hotfix_open(HOTFIX_OSC);
    if (status != OMPI_SUCCESS)
        return status;
    if (!hotfix_require_layouts(hotfix_fixes_of(HOTFIX_OSC),
                                READS_DATATYPES | READS_OPS | READS_WINDOWS))
        return OMPI_ERR_NOT_AVAILABLE;
    fixes_arm();
    return OMPI_SUCCESS;
}

static int initialize(bool progress_threads, bool mpi_threads)
{
    (void)progress_threads, (void)mpi_threads;
    type_find_miscompared();
    op_prepare_substitutes();
    rules_prepare();
    selection_begin();
    return OMPI_SUCCESS;
}

/* The stock components are still loaded, whether or not they have been finalized. */
static int finalize(void)
{
    own_shut_down();
    fixes_disarm();
    stock_end_excluded();
    selection_end();
    return OMPI_SUCCESS;
}

static int register_component(void)
{
    mca_base_framework_t *framework = &ompi_osc_base_framework;
    const mca_base_component_t *component = &mca_osc_ucxfix_component.osc_version;
    hotfix_register(component);
    parameters.table_wait =
        (unsigned)hotfix_register_number(component, PARAMETER_osc_rdma_table_wait);
    /* Named by the user, ucxfix means osc/ucx with the fixes. */
    if (hotfix_includes(framework, "ucxfix") && !hotfix_includes(framework, "ucx"))
        hotfix_include_stock(framework, "ucx");
    return OMPI_SUCCESS;
}

HOTFIX_EXPORT ompi_osc_base_component_t mca_osc_ucxfix_component = {
    .osc_version = {HOTFIX_OSC_API, HOTFIX_COMPONENT(ucxfix),
                    .mca_register_component_params = register_component,
                    .mca_open_component = open_component},
    .osc_init = initialize,
    .osc_query = selection_query,
    .osc_select = selection_select,
    .osc_finalize = finalize,
};
