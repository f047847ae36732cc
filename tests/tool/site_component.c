/* SPDX-License-Identifier: BSD-3-Clause */
/* Stands for a component that a site or a user keeps in a directory of their own. */
#include "common/host/host.h"

#include <stdio.h>

static int open_component(void)
{
    puts("the site's component opened");
    return OMPI_ERR_NOT_AVAILABLE;
}

__attribute__((visibility("default"))) ompi_osc_base_component_t mca_osc_site_component = {
    .osc_version = {HOTFIX_OSC_API, .mca_component_name = "site",
                    .mca_open_component = open_component},
};
