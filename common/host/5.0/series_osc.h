/* SPDX-License-Identifier: BSD-3-Clause */
/* How the one-sided components of Open MPI 5.0 behave. 4.1/series_osc.h explains the names. */
#ifndef HOTFIX_HOST_SERIES_OSC_H
#define HOTFIX_HOST_SERIES_OSC_H

#include "common/state.h"

enum {
    /* osc_ucx_component.c */
    UCX_TABLE_SLOTS = 48,
    UCX_SEARCH_OVERSHOOTS = 0,
    UCX_SEARCH_FORGETS_SIZE = 1,
    /* osc_ucx_comm.c */
    UCX_CHECKS_ATOMICS = 1,
    UCX_COUNTS_TARGET_TYPES = 1,
    UCX_HEEDS_ORIGIN_START = OMPI_MAJOR_VERSION >= 6,
    UCX_FLUSHES_ACCUMULATES = 1,
    UCX_REQUESTS_ARE_FLUSHES = 1,
    UCX_HAS_SINGLE_INTRINSIC = 1,
    /* osc_rdma_accumulate.c */
    RDMA_ADDS_COMPLEX_AS_INTEGER = 0,
    RDMA_LOSES_WIDE_BITWISE = 1
};

#define UCX_POLL_FUNCTION "opal_common_ucx_wpool_progress"

static inline bool ucx_needs_lock_table(void)
{
    return hotfix_release_in(hotfix->release, "5.0.0-5.0.7");
}

static inline bool rdma_misplaces_fetched_parts(void)
{
    return false;
}

static inline bool rdma_swaps_in_memory(void)
{
    return true;
}

static inline bool rdma_swaps_on_network(size_t size)
{
    return size == 4 || size == 8;
}

typedef const char *hint_text;

#define FRAGMENT_PARAMETERS \
    mca_btl_base_module_t *btl, const mca_btl_base_receive_descriptor_t *fragment
#define FRAGMENT_ARGUMENTS btl, fragment

#endif
