/* SPDX-License-Identifier: BSD-3-Clause */
/* coll/safebasic sits above the collectives that a communicator would have used. */
#include "coll_safebasic/engine/fixes.h"
#include "coll_safebasic/engine/module.h"
#include "coll_safebasic/engine/offloads.h"
#include "coll_safebasic/lib/plan.h"
#include "coll_safebasic/lib/stock.h"
#include "coll_safebasic/lib/stock_parameters.h"
#include "common/host/coll_nodes.h"
#include "common/host/coll_request.h"
#include "common/host/components.h"

#include <string.h>

/* The default is above han (35), inter (40), self (75) and cuda (78), and below monitoring, which
 * counts calls. */
static int priority, priority_under_offloads;

static int open_component(void)
{
    hotfix_require_same(priority);
    int status = hotfix_open(HOTFIX_COLL);
    if (status != OMPI_SUCCESS)
        return status;
    if (!hotfix_require_layouts(hotfix_fixes_of(HOTFIX_COLL),
                                READS_COLL_MODULES | READS_DATATYPES | READS_OPS | READS_REQUESTS))
        return OMPI_ERR_NOT_AVAILABLE;
    const char *obstacle = hotfix_coll_request_fits()
                               ? safebasic_arm_fixes()
                               : "this build's collective requests are too large";
    if (!obstacle)
        return OMPI_SUCCESS;
    hotfix_stand_down_all(hotfix_fixes_of(HOTFIX_COLL), obstacle);
    return OMPI_ERR_NOT_AVAILABLE;
}

static int close_component(void)
{
    safebasic_stop_progress();
    safebasic_drop_spare_module();
    safebasic_disarm_fixes();
    hotfix_coll_forget_nodes();
    return OMPI_SUCCESS;
}

/* Every call then goes to one of the two, or to a component above them. */
static bool is_under_all_stock(void)
{
    return priority < 0 || (priority < safebasic_priority_of("basic") &&
                            priority < safebasic_priority_of("libnbc"));
}

static int init_query(bool progress_threads, bool mpi_threads)
{
    (void)progress_threads, (void)mpi_threads;
    safebasic_forget_stock();
    safebasic_find_stock_parameters();
    priority_under_offloads = safebasic_find_offloads(priority);
    safebasic_survey_job(
        is_under_all_stock() ? "coll_safebasic_priority is below the stock components'" : NULL);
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
    priority = (int)hotfix_register_number(component, PARAMETER_coll_priority);

    /* Named alone, it would have nothing to sit on. */
    const char *list = ompi_coll_base_framework.framework_selection;
    if (list && strcmp(list, "safebasic") == 0)
        hotfix_include_stock(&ompi_coll_base_framework, "basic,libnbc,self");
    return OMPI_SUCCESS;
}
