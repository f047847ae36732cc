/* SPDX-License-Identifier: BSD-3-Clause */
/* Facts of MPI-IO in Open MPI 4.1. */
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

/* 4.1.3 put f_fullfilename after f_filename. The headers may be from before that or after it. */
static inline ptrdiff_t hotfix_ompio_shift(void)
{
    return ((hotfix->release.patch >= 3) - (OMPI_RELEASE_VERSION >= 3)) * (ptrdiff_t)sizeof(char *);
}

/* A field of ompio_file_t that comes after f_filename, and one that describes the view. */
#define HOTFIX_OMPIO(ompio, field) \
    (*(__typeof__((ompio)->field) *)((char *)&(ompio)->field + hotfix_ompio_shift()))
#define HOTFIX_OMPIO_VIEW(ompio, field)                                   \
    (*(offsetof(ompio_file_t, field) < offsetof(ompio_file_t, f_filename) \
           ? &(ompio)->field                                              \
           : &HOTFIX_OMPIO(ompio, field)))

enum {
    HOTFIX_OMPIO_CHAINS_REQUESTS = false,
    HOTFIX_OMPIO_VULCAN_READS = false,
    HOTFIX_OMPIO_NEEDS_HANDLE = false,
    HOTFIX_OMPIO_DRAINS_ON_ERROR = false,
    HOTFIX_OMPIO_SM_POINTER_IS_WIDE = false,
    HOTFIX_OMPIO_SKIPS_LATER_READS = false,   /* in a sieved write */
    HOTFIX_OMPIO_READS_TO_LOWER_BOUND = true, /* of a datatype without gaps, in a collective read */
    HOTFIX_OMPIO_LOCKS_IN_ATOMIC_MODE = false, /* around each call of the fbtl */
    HOTFIX_OMPIO_RETURNS_FBTL_ERRORS = false   /* from a blocking independent access */
};

/* Whether a sieved read takes the end of its last piece for the end of all. */
static inline bool hotfix_ompio_misses_nested_pieces(void)
{
    return hotfix->release.patch < 5;
}

/* Whether a new view takes MPI_DISPLACEMENT_CURRENT for a number of bytes. */
static inline bool hotfix_ompio_lacks_current_displacement(void)
{
    return hotfix->release.patch < 1;
}

static inline bool hotfix_ompio_overruns_on_long_paths(void)
{
    return true;
}

static inline bool hotfix_ompio_misreads_one_letter(void)
{
    return true;
}

#endif
