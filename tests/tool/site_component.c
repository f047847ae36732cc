/* Stands for a component that a site or a user keeps in a directory of their own. */
#include "common/host/headers.h"

#include <stdio.h>

static int open_component(void)
{
    puts("the site's component opened");
    return OMPI_SUCCESS;
}

__attribute__((visibility("default"))) ompi_hook_base_component_t mca_hook_site_component = {
    .hookm_version = {OMPI_HOOK_BASE_VERSION_1_0_0, .mca_component_name = "site",
                      .mca_open_component = open_component},
};
