/* SPDX-License-Identifier: BSD-3-Clause */
#include "pml_sync/lib/parameters.h"

#include "common/host/variables.h"
#include "common/plugin.h"

struct sync_parameters sync_parameters;

void register_parameters(const mca_base_component_t *component)
{
    sync_parameters.early_limit =
        (size_t)hotfix_register_number(component, PARAMETER_pml_early_limit);
    sync_parameters.connect_timeout =
        (unsigned)hotfix_register_number(component, PARAMETER_pml_connect_timeout);
    sync_parameters.has_connect_timeout = !hotfix_variable("pml_sync_connect_timeout").is_default;
    sync_parameters.link_timeout_ms =
        (unsigned)hotfix_register_number(component, PARAMETER_pml_link_timeout_ms);
}
