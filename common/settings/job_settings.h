/* SPDX-License-Identifier: BSD-3-Clause */
/* The parameters as MCA variables, and what a job takes from them. All are registered as strings,
 * since Open MPI would read "true" as 0 and refuse a number that is out of range. */
#ifndef HOTFIX_SETTINGS_JOB_SETTINGS_H
#define HOTFIX_SETTINGS_JOB_SETTINGS_H

#include "common/host/headers.h"
#include "common/parameters.h"

/* Registers a parameter of this component, and returns its value, which is within its range. */
long long hotfix_register_number(const mca_base_component_t *component,
                                 enum hotfix_parameter parameter);

/* Registers the parameters that are for all plugins. */
void hotfix_register_settings(void);

/* ompi_info shows only the parameters of frameworks that it knows, so those get a second name. */
void hotfix_register_synonyms(const mca_base_component_t *component);

/* Reads them into the shared state, and tells the user what is wrong with any setting. */
void hotfix_apply_settings(void);

#endif
