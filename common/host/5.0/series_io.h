/* SPDX-License-Identifier: BSD-3-Clause */
/* Facts of MPI-IO in Open MPI 5.0. */
#ifndef HOTFIX_HOST_SERIES_IO_H
#define HOTFIX_HOST_SERIES_IO_H

#include "common/state.h"

#include "ompi/file/file.h"
#include "ompi/mca/common/ompio/common_ompio.h"

#define HOTFIX_IO_API MCA_IO_BASE_VERSION_2_0_0
#define HOTFIX_IO_TABLE(handle) ((handle)->f_io_selected_module.v2_0_0)

typedef mca_io_base_component_2_0_0_t hotfix_io_component;
typedef mca_io_base_module_2_0_0_t hotfix_io_table;
typedef int hotfix_io_count;

/* A field of ompio_file_t that comes after f_filename, and one that describes the view. */
#define HOTFIX_OMPIO(ompio, field) ((ompio)->field)
#define HOTFIX_OMPIO_VIEW(ompio, field) ((ompio)->field)

enum {
    /* A nonblocking access in external32 is a chain of requests, of which the program has none. */
    HOTFIX_OMPIO_CHAINS_REQUESTS = false,
    /* fcoll/vulcan reads in the cycles that it writes in, not with ompio's common algorithm. */
    HOTFIX_OMPIO_VULCAN_READS = false,
    /* Every access looks into the MPI_File, which the files of sharedfp/individual lack. */
    HOTFIX_OMPIO_NEEDS_HANDLE = false,
    /* When a piece of a transfer fails, fbtl/posix waits for the others and unlocks. */
    HOTFIX_OMPIO_DRAINS_ON_ERROR = false,
    HOTFIX_OMPIO_SM_POINTER_IS_WIDE = false, /* sharedfp/sm takes lengths of 64 bits */
    HOTFIX_OMPIO_SKIPS_LATER_READS = true,   /* in a sieved write */
    HOTFIX_OMPIO_READS_TO_LOWER_BOUND =
        false,                                /* of a datatype without gaps, in a collective read */
    HOTFIX_OMPIO_LOCKS_IN_ATOMIC_MODE = true, /* around each call of the fbtl */
    HOTFIX_OMPIO_RETURNS_FBTL_ERRORS = true   /* from a blocking independent access */
};

/* Whether a sieved read takes the end of its last piece for the end of all. */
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
    return hotfix->release.patch < 10;
}

static inline bool hotfix_ompio_misreads_one_letter(void)
{
    return hotfix->release.patch < 4;
}

#endif
