/* SPDX-License-Identifier: BSD-3-Clause */
/* The MCA parameters that start with pml_sync_. */
#ifndef PML_SYNC_PARAMETERS_H
#define PML_SYNC_PARAMETERS_H

#include "common/host/headers.h"

struct sync_parameters {
    size_t early_limit;
    unsigned connect_timeout, link_timeout_ms;
    bool has_connect_timeout; /* that the site or the job has set */
};

/* They outlast the variables, which go when the component is closed. */
extern struct sync_parameters sync_parameters;

void register_parameters(const mca_base_component_t *component);

#endif
