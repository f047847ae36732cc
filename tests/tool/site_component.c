/* SPDX-License-Identifier: BSD-3-Clause */
/* Stands for a component that a site or a user keeps in a directory of their own. */
#include "common/host/headers.h"

#include <stdio.h>

static int open_component(void)
{
    puts("the site's component opened");
    return OMPI_ERR_NOT_AVAILABLE;
}

__attribute__((visibility("default"))) ompi_osc_base_component_t mca_osc_site_component = {
    .osc_version = {OMPI_OSC_BASE_VERSION_3_0_0, .mca_component_name = "site",
                    .mca_open_component = open_component},
};
