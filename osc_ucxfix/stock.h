/* Which way the stock components take with an accumulate. This follows osc_rdma_accumulate.c,
 * osc_ucx_comm.c and osc_pt2pt_comm.c of Open MPI 4.1.4 and 5.0.10. */
#ifndef OSC_UCXFIX_STOCK_H
#define OSC_UCXFIX_STOCK_H

#include "common/host/osc_host.h"
#include "osc_ucxfix/lib/window.h"
#include "osc_ucxfix/retype.h"

/* Whether stock is sure to compute in the target's own memory. On several nodes osc/rdma may do so
 * too, where this is false. */
static inline bool is_in_memory(const struct window *window, int rank)
{
    return window->in_shared_memory ||
           (rank == window->rank && (window->component == STOCK_PT2PT ||
                                     (window->component == STOCK_RDMA && window->on_one_node)));
}

static inline bool is_early_rdma(const struct window *window)
{
    return HOST_IS_4_1 && window->component == STOCK_RDMA && hotfix->release.patch <= 4;
}

/* Whether the data travels in a message of its own. */
static inline bool is_long_for_pt2pt(const struct window *window, const struct operation *operation)
{
    const size_t header = 32;
    return header + ompi_datatype_pack_description_length(operation->target.type) +
               buffer_bytes(&operation->origin) >
           window->fragment;
}

/* osc/ucx computes in a copy of the target's data, and makes lists of its blocks. */
enum {
    MOST_COPIED = 1 << 21
};

static inline bool is_small_for_ucx(const struct buffer *target, const ompi_datatype_t *element)
{
    return is_brief(target) && buffer_bytes(target) <= MOST_COPIED &&
           buffer_bytes(target) / element->super.size <= 2 * (size_t)MOST_RUNS;
}

#endif
