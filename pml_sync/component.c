/* pml/sync never wins the selection, because peers compare the name of their pml. It takes part,
 * loses, and patches the winner when the framework closes the losers. */
#include "common/host/components.h"
#include "common/plugin.h"

#include <stdlib.h>
#include <string.h>

static bool took_part;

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
    return hotfix_open(HOTFIX_PML);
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
    took_part = false;
    return OMPI_SUCCESS;
}

static int register_component(void);

HOTFIX_EXPORT mca_pml_base_component_t mca_pml_sync_component = {
    .pmlm_version = {HOTFIX_PML_API, HOTFIX_COMPONENT(sync),
                     .mca_register_component_params = register_component,
                     .mca_open_component = open_component, .mca_close_component = close_component},
    .pmlm_init = initialize,
};

static int register_component(void)
{
    hotfix_register(&mca_pml_sync_component.pmlm_version);
    /* Named alone, it would have nothing to patch. */
    const char *list = ompi_pml_base_framework.framework_selection;
    if (list && strcmp(list, "sync") == 0)
        hotfix_include_stock(&ompi_pml_base_framework, "ob1");
    return OMPI_SUCCESS;
}
