/* coll/safebasic sits above the collectives that a communicator would have used. */
#include "coll_safebasic/offloads.h"
#include "coll_safebasic/plan.h"
#include "coll_safebasic/stock.h"
#include "coll_safebasic/stock_parameters.h"
#include "common/host/coll_request.h"
#include "common/host/components.h"

#include <string.h>

extern mca_base_framework_t ompi_coll_base_framework;

/* Above han (35), inter (40), self (75) and cuda (78); below monitoring, which counts calls. */
enum {
    DEFAULT_PRIORITY = 95
};

static int priority, priority_under_offloads;

static const char *request_obstacle(void)
{
    return hotfix_coll_request_fits() ? NULL : "this build's collective requests are too large";
}

static int open_component(void)
{
    hotfix_require_same(priority);
    int status = hotfix_open_and_arm(HOTFIX_COLL);
    const char *obstacle = status == OMPI_SUCCESS ? request_obstacle() : NULL;
    if (!obstacle)
        return status;
    hotfix_stand_down_all(hotfix_fixes_of(HOTFIX_COLL), obstacle);
    return OMPI_ERR_NOT_AVAILABLE;
}

static int close_component(void)
{
    safebasic_stop_progress();
    return OMPI_SUCCESS;
}

static int init_query(bool progress_threads, bool mpi_threads)
{
    (void)progress_threads, (void)mpi_threads;
    safebasic_forget_stock();
    safebasic_find_stock_parameters();
    priority_under_offloads = safebasic_find_offloads(priority);
    return OMPI_SUCCESS;
}

static mca_coll_base_module_t *comm_query(ompi_communicator_t *comm, int *priority_out)
{
    mca_coll_base_module_t *module = safebasic_module_create(comm);
    /* No offload serves the other communicators, and coll/inter and coll/self may outrank one. */
    bool offloadable =
        module && !OMPI_COMM_IS_INTER(comm) && hotfix_comm_local_group(comm)->grp_proc_count > 1;
    *priority_out = offloadable ? priority_under_offloads : priority;
    return module;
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
        component, "priority", "The highest priority that it takes; it stays under offloads",
        MCA_BASE_VAR_TYPE_INT, NULL, 0, 0, OPAL_INFO_LVL_3, MCA_BASE_VAR_SCOPE_READONLY, &priority);

    /* Named alone, it would have nothing to sit on. */
    const char *list = ompi_coll_base_framework.framework_selection;
    if (list && strcmp(list, "safebasic") == 0)
        hotfix_include_stock(&ompi_coll_base_framework, "basic,libnbc,self");
    return OMPI_SUCCESS;
}
