/* SPDX-License-Identifier: BSD-3-Clause */
/* pml/sync never wins the selection, because peers compare the name of their pml. It takes part,
 * loses, and patches the winner when the framework closes the losers. */
#include "common/host/components.h"
#include "common/host/patch.h"
#include "common/plugin.h"
#include "pml_sync/engine/fixes.h"
#include "pml_sync/lib/parameters.h"

#include <stdlib.h>
#include <string.h>

static bool took_part;
static struct hotfix_patches patches;
static mca_pml_base_module_enable_fn_t stock_enable;
static mca_pml_base_component_finalize_fn_t stock_finalize;

static void withdraw(void)
{
    disarm_fixes();
    hotfix_undo(&patches);
}

static int finalize(void)
{
    withdraw();
    return stock_finalize ? stock_finalize() : OMPI_SUCCESS;
}

static int enable(bool on)
{
    int status = stock_enable(on);
    if (status != OMPI_SUCCESS || !on)
        return status;
    if (hotfix_layout_holds())
        arm_local_fixes();
    else
        withdraw();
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
    int status = hotfix_open(HOTFIX_PML);
    if (status == OMPI_SUCCESS)
        arm_peer_fixes();
    return status;
}

static mca_pml_base_module_t *initialize(int *priority, bool progress_threads, bool mpi_threads)
{
    (void)progress_threads, (void)mpi_threads;
    *priority = -1;
    took_part = true;
    return NULL;
}

static bool follow_winner(void)
{
    if (HOTFIX_REPLACE(&patches, mca_pml.pml_enable, stock_enable, enable) &&
        HOTFIX_REPLACE(&patches, mca_pml_base_selected_component.pmlm_finalize, stock_finalize,
                       finalize))
        return true;
    hotfix_stand_down_all(hotfix_fixes_of(HOTFIX_PML), "memory is short");
    return false;
}

static int close_component(void)
{
    if (took_part && follow_winner())
        announce_fixes();
    else
        withdraw();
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
    register_parameters(&mca_pml_sync_component.pmlm_version);
    /* Named alone, it would have nothing to patch. */
    const char *list = ompi_pml_base_framework.framework_selection;
    if (list && strcmp(list, "sync") == 0)
        hotfix_include_stock(&ompi_pml_base_framework, "ob1");
    return OMPI_SUCCESS;
}
