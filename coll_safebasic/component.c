/* coll/safebasic sits above the collectives that a communicator would have used. */
#include "coll_safebasic/plan.h"
#include "coll_safebasic/stock_layouts.h"
#include "common/host/components.h"

#include <string.h>

extern mca_base_framework_t ompi_coll_base_framework;

/* Above han (35), inter (40), self (75) and cuda (78); below monitoring, which counts calls. */
enum {
    DEFAULT_PRIORITY = 95
};

static int priority;

static int open_component(void)
{
    return hotfix_open(HOTFIX_COLL);
}

static int close_component(void)
{
    safebasic_stop_progress();
    return OMPI_SUCCESS;
}

static int init_query(bool progress_threads, bool mpi_threads)
{
    (void)progress_threads, (void)mpi_threads;
    safebasic_find_stock_parameters();
    return OMPI_SUCCESS;
}

static mca_coll_base_module_t *comm_query(ompi_communicator_t *comm, int *priority_out)
{
    *priority_out = priority;
    return safebasic_module_create(comm);
}

static int register_component(void);

HOTFIX_EXPORT mca_coll_base_component_t mca_coll_safebasic_component = {
    .collm_version = {HOTFIX_COLL_API, HOTFIX_COMPONENT(safebasic),
                      .mca_register_component_params = register_component,
                      .mca_open_component = open_component, .mca_close_component = close_component},
    .collm_init_query = init_query,
    .collm_comm_query = comm_query,
};

static int register_component(void)
{
    const mca_base_component_t *component = &mca_coll_safebasic_component.collm_version;
    hotfix_register(component);
    priority = DEFAULT_PRIORITY;
    mca_base_component_var_register(
        component, "priority", "Components of a higher priority than this are not fixed",
        MCA_BASE_VAR_TYPE_INT, NULL, 0, 0, OPAL_INFO_LVL_3, MCA_BASE_VAR_SCOPE_READONLY, &priority);

    /* Named alone, it would have nothing to sit on. */
    const char *list = ompi_coll_base_framework.framework_selection;
    if (list && strcmp(list, "safebasic") == 0)
        hotfix_include_stock(&ompi_coll_base_framework, "basic,libnbc,self");
    return OMPI_SUCCESS;
}
