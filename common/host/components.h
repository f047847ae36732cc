/* SPDX-License-Identifier: BSD-3-Clause */
/* A framework's components, and the list (OMPI_MCA_coll and the like) that selects them. */
#ifndef HOTFIX_HOST_COMPONENTS_H
#define HOTFIX_HOST_COMPONENTS_H

#include "common/host/headers.h"

/* Whether the job names the components that it wants, as opposed to none or those it shuns. */
bool hotfix_has_include_list(const mca_base_framework_t *framework);

bool hotfix_includes(const mca_base_framework_t *framework, const char *name);

/* A loaded component, or NULL. Works on a host of any series or layout. */
const mca_base_component_t *hotfix_loaded_component(mca_base_framework_t *framework,
                                                    const char *name);

extern mca_base_framework_t ompi_io_base_framework;

/* Open MPI opens the io framework on first use. */
static inline bool hotfix_files_are_used(void)
{
    return mca_base_framework_is_open(&ompi_io_base_framework);
}

/* Puts a changed copy of a loaded component in its place in the framework's list. Open MPI closes
 * and unloads it by its name, so nothing has to be put back. */
void hotfix_substitute_component(mca_base_framework_t *framework, const mca_base_component_t *copy);

/* For a register function: loads the stock components `names` too, and adds them to the include
 * list, as if the user had named them. Works on a host of any series or layout. */
void hotfix_include_stock(mca_base_framework_t *framework, const char *names);

/* Loads and registers a plugin that an include list kept out. False if it is not installed. */
bool hotfix_load_plugin(mca_base_framework_t *framework, const char *name);

/* The same for a component that is not loaded, which then stays out of the framework's list. NULL
 * on failure. No other thread may be using the framework. */
const mca_base_component_t *hotfix_load_unlisted(mca_base_framework_t *framework, const char *name);

/* Maps a component's file and its libraries for good, if it has one. The component does not run. */
void hotfix_open_component_file(mca_base_framework_t *framework, const char *name);

#endif
