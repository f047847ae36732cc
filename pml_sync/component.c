/* pml/sync never wins the selection, because peers compare the name of their pml. It takes part,
 * loses, and patches the winner when the framework closes the losers. */
#include "common/host/components.h"
#include "pml_sync/fixes.h"
#include "pml_sync/host_identity.h"
#include "pml_sync/tcp_peers.h"

#include <stdlib.h>
#include <string.h>

struct sync_parameters sync_parameters;

static bool took_part;
static mca_pml_base_module_enable_fn_t stock_enable;
static mca_pml_base_component_finalize_fn_t stock_finalize;

/* Once the losers are closed, only the winner is. Its name in mca_pml_base_selected_component
 * would not do, since pml/monitoring puts its own there. */
static bool is_loaded(const char *name)
{
    return hotfix_loaded_component(&ompi_pml_base_framework, name) != NULL;
}

static int finalize(void)
{
    early_messages_stop();
    failed_receives_stop();
    freed_intercomm_stop();
    tcp_crossed_links_stop();
    forget_tcp_peers();
    tcp_links_stop();
    ucx_requests_stop();
    return stock_finalize ? stock_finalize() : OMPI_SUCCESS;
}

static void start_on_ob1(void)
{
    /* Before early_messages_start, so that no parked message is delivered under the hint. */
    overtaking_start();
    early_messages_start();
    tcp_second_address_start();
    /* Before tcp_links_start, so that it sees what has been diverted from a bad link. */
    tcp_crossed_links_start();
    tcp_links_start();
    bsend_restart_start();
    truncation_start();
    failed_receives_start(true);
}

static void start_on_ucx(void)
{
    ucx_matched_receive_start();
    ucx_requests_start();
    failed_receives_start(false);
}

static int enable(bool on)
{
    int status = stock_enable(on);
    if (status != OMPI_SUCCESS || !on || !hotfix_layout_holds())
        return status;
    if (is_loaded("ob1"))
        start_on_ob1();
    else if (is_loaded("ucx"))
        start_on_ucx();
    freed_intercomm_start();
    INTERPOSE(mca_pml_base_selected_component.pmlm_finalize, stock_finalize, finalize);
    return OMPI_SUCCESS;
}

/* The framework asks only the components on this list, and compares a name with the start of an
 * entry. It enters the job's whole include list as one, so "sync,ob1" would leave ob1 out. */
static void enter_candidates(void)
{
    opal_pointer_array_add(&mca_pml_base_pml, strdup("sync"));
    const char *list = ompi_pml_base_framework.framework_selection;
    if (list && strncmp(list, "sync,", strlen("sync,")) == 0)
        opal_pointer_array_add(&mca_pml_base_pml, strdup(list + strlen("sync,")));
}

static int open_component(void)
{
    enter_candidates();
    return hotfix_open_and_arm(HOTFIX_PML);
}

static mca_pml_base_module_t *initialize(int *priority, bool progress_threads, bool mpi_threads)
{
    (void)progress_threads, (void)mpi_threads;
    *priority = -1;
    took_part = true;
    return NULL;
}

static int close_component(void)
{
    if (!took_part)
        return OMPI_SUCCESS;
    took_part = false;
    INTERPOSE(mca_pml.pml_enable, stock_enable, enable);
    if (!is_loaded("ob1"))
        return OMPI_SUCCESS;
    if (hotfix_is_on(FIX_tcp_bad_link) || hotfix_is_on(FIX_tcp_silent_link))
        publish_host_identity();
    tcp_crossed_links_announce();
    return OMPI_SUCCESS;
}

static int register_component(void);

HOTFIX_EXPORT mca_pml_base_component_t mca_pml_sync_component = {
    .pmlm_version = {HOTFIX_PML_API, HOTFIX_COMPONENT(sync),
                     .mca_register_component_params = register_component,
                     .mca_open_component = open_component, .mca_close_component = close_component},
    .pmlm_init = initialize,
};

static void register_parameter(const char *name, mca_base_var_type_t type, void *storage,
                               const char *help)
{
    mca_base_component_var_register(&mca_pml_sync_component.pmlm_version, name, help, type, NULL, 0,
                                    0, OPAL_INFO_LVL_2, MCA_BASE_VAR_SCOPE_READONLY, storage);
}

/* The values are numbers in our own storage, so they outlast the variables, which go at close. */
static void register_parameters(void)
{
    sync_parameters = (struct sync_parameters){
        .early_limit = (size_t)256 << 20, .connect_timeout = 20, .link_timeout_ms = 2500};
    register_parameter("early_limit", MCA_BASE_VAR_TYPE_SIZE_T, &sync_parameters.early_limit,
                       "Bytes that a process may hold of messages for communicators that it is "
                       "still creating");
    register_parameter("connect_timeout", MCA_BASE_VAR_TYPE_UNSIGNED_INT,
                       &sync_parameters.connect_timeout,
                       "With tcp_silent_link, seconds to wait for any TCP link to a host to "
                       "answer, before btl/tcp is left to try");
    register_parameter("link_timeout_ms", MCA_BASE_VAR_TYPE_UNSIGNED_INT,
                       &sync_parameters.link_timeout_ms,
                       "Milliseconds to wait for the other TCP links to a host once one has "
                       "answered, before they are left unused");
}

static int register_component(void)
{
    hotfix_register(&mca_pml_sync_component.pmlm_version);
    register_parameters();
    /* Named alone, it would have nothing to patch. */
    const char *list = ompi_pml_base_framework.framework_selection;
    if (list && strcmp(list, "sync") == 0)
        hotfix_include_stock(&ompi_pml_base_framework, "ob1");
    return OMPI_SUCCESS;
}
