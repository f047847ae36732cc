/* SPDX-License-Identifier: BSD-3-Clause */
/* Facts of MPI-IO in Open MPI 6.0. 5.0/series_io.h explains the names. */
#ifndef HOTFIX_HOST_SERIES_IO_H
#define HOTFIX_HOST_SERIES_IO_H

#include "common/state.h"

#include "ompi/file/file.h"
#include "ompi/mca/common/ompio/common_ompio.h"

#define HOTFIX_IO_API MCA_IO_BASE_VERSION_3_0_0
#define HOTFIX_IO_TABLE(handle) ((handle)->f_io_selected_module.v3_0_0)

typedef mca_io_base_component_3_0_0_t hotfix_io_component;
typedef mca_io_base_module_3_0_0_t hotfix_io_table;
typedef size_t hotfix_io_count;

#define HOTFIX_OMPIO(ompio, field) ((ompio)->field)
#define HOTFIX_OMPIO_VIEW(ompio, field) ((ompio)->f_fview.field)

enum {
    HOTFIX_OMPIO_CHAINS_REQUESTS = true,
    HOTFIX_OMPIO_VULCAN_READS = true,
    HOTFIX_OMPIO_NEEDS_HANDLE = true,
    HOTFIX_OMPIO_DRAINS_ON_ERROR = true,
    HOTFIX_OMPIO_SM_POINTER_IS_WIDE = true,
    HOTFIX_OMPIO_SKIPS_LATER_READS = true,
    HOTFIX_OMPIO_READS_TO_LOWER_BOUND = false,
    HOTFIX_OMPIO_LOCKS_IN_ATOMIC_MODE = true,
    HOTFIX_OMPIO_RETURNS_FBTL_ERRORS = true
};

static inline bool hotfix_ompio_misses_nested_pieces(void)
{
    return false;
}

static inline bool hotfix_ompio_lacks_current_displacement(void)
{
    return false;
}

static inline bool hotfix_ompio_overruns_on_long_paths(void)
{
    return false;
}

static inline bool hotfix_ompio_misreads_one_letter(void)
{
    return false;
}

#endif
