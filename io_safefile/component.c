/* SPDX-License-Identifier: BSD-3-Clause */
/* io/safefile never takes part in the selection. It puts itself in front of ompio's function that
 * opens a file, and then replaces entries in that file's own tables. ROMIO's files never meet it.
 */
#include "common/host/components.h"
#include "io_safefile/engine/files.h"

extern hotfix_io_component mca_io_safefile_component;

static int open_component(void)
{
    return hotfix_open(HOTFIX_IO);
}

/* All components are open by now. The error has Open MPI drop this one, which stays mapped. */
static int initialize(bool progress_threads, bool mpi_threads)
{
    (void)progress_threads, (void)mpi_threads;
    files_begin();
    return OMPI_ERR_NOT_AVAILABLE;
}

static int register_component(void)
{
    mca_base_framework_t *framework = &ompi_io_base_framework;
    hotfix_register(&mca_io_safefile_component.io_version);
    /* Named by the user, safefile means ompio with the fixes. */
    if (hotfix_includes(framework, "safefile") && !hotfix_includes(framework, "ompio"))
        hotfix_include_stock(framework, "ompio");
    return OMPI_SUCCESS;
}

HOTFIX_EXPORT hotfix_io_component mca_io_safefile_component = {
    .io_version = {HOTFIX_IO_API, HOTFIX_COMPONENT(safefile),
                   .mca_register_component_params = register_component,
                   .mca_open_component = open_component},
    .io_init_query = initialize,
};
