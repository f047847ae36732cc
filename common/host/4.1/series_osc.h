/* SPDX-License-Identifier: BSD-3-Clause */
/* How the one-sided components of Open MPI 4.1 behave. 5.0/series_osc.h has the same names. */
#ifndef HOTFIX_HOST_SERIES_OSC_H
#define HOTFIX_HOST_SERIES_OSC_H

#include "common/state.h"

enum {
    /* osc_ucx_component.c */
    UCX_TABLE_SLOTS = 32,
    UCX_SEARCH_OVERSHOOTS = 1,   /* by one slot, and by one byte at a region's end */
    UCX_SEARCH_FORGETS_SIZE = 0, /* once it has passed a region of one byte */
    /* osc_ucx_comm.c */
    UCX_CHECKS_ATOMICS = 0,       /* for size and alignment, and for MPI_FLOAT and MPI_DOUBLE */
    UCX_COUNTS_TARGET_TYPES = 0,  /* in an accumulate into a derived type */
    UCX_HEEDS_ORIGIN_START = 0,   /* in an accumulate from a contiguous derived type */
    UCX_FLUSHES_ACCUMULATES = 0,  /* between a fetch and a replacement, and before they return */
    UCX_REQUESTS_ARE_FLUSHES = 0, /* of the worker, and not atomics behind the put or get */
    UCX_HAS_SINGLE_INTRINSIC = 0,
    /* osc_rdma_accumulate.c */
    RDMA_ADDS_COMPLEX_AS_INTEGER = 1,
    RDMA_LOSES_WIDE_BITWISE = 0
};

/* What osc/ucx calls while it waits. */
#define UCX_POLL_FUNCTION "ucp_worker_progress"

/* Whether an accumulate consults a table that the hint no_locks leaves unbuilt. */
static inline bool ucx_needs_lock_table(void)
{
    return false;
}

/* Whether ompi_osc_rdma_gacc_amo scatters the wrong memory into a result that comes in parts. It
 * then also leaks a buffer for each part that the network cannot compute. */
static inline bool rdma_misplaces_fetched_parts(void)
{
    return hotfix->release.patch >= 1 && hotfix->release.patch <= 4;
}

/* Whether a compare-and-swap on one node is done with the CPU, under the accumulate lock. */
static inline bool rdma_swaps_in_memory(void)
{
    return hotfix->release.patch >= 5;
}

/* Whether a compare-and-swap of this size is the network's. 4.1 looks for 32-bit support among the
 * wrong flags. */
static inline bool rdma_swaps_on_network(size_t size)
{
    return size == 8;
}

typedef char *hint_text;

/* Those of mca_btl_base_module_recv_cb_fn_t. */
#define FRAGMENT_PARAMETERS                                                                  \
    mca_btl_base_module_t *btl, mca_btl_base_tag_t tag, mca_btl_base_descriptor_t *fragment, \
        void *data
#define FRAGMENT_ARGUMENTS btl, tag, fragment, data

#endif
