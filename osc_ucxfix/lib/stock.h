/* SPDX-License-Identifier: BSD-3-Clause */
/* What stock does with a window and its operations. This follows osc_rdma_accumulate.c,
 * osc_ucx_comm.c and osc_pt2pt_comm.c of Open MPI 4.1.4 and 5.0.10. */
#ifndef OSC_UCXFIX_STOCK_H
#define OSC_UCXFIX_STOCK_H

#include "common/host/osc_host.h"
#include "osc_ucxfix/lib/retype.h"
#include "osc_ucxfix/lib/window.h"

extern mca_base_framework_t ompi_osc_base_framework;

/* Like "ucx". */
const char *stock_name(enum stock_component component);

/* NULL if it is not loaded. */
ompi_osc_base_component_t *stock_loaded(enum stock_component component);

/* Loads and starts a component that the job excludes, in a process without threads. The framework
 * does not get to know it, so it serves only the windows that are given to it. */
bool stock_load_excluded(enum stock_component component);
void stock_end_excluded(void);

/* An address in the library that holds a loaded component. */
static inline const void *code_of_stock(enum stock_component component)
{
    return stock_loaded(component)->osc_select;
}

/* Fills in what the window's record says about its component, before stock makes the window. */
void learn_stock(struct window *window, const struct creation *new);

/* The arm function of a fix that relies on the window's attach_limit. */
const char *require_attach_limit(void);

/* A hint that is not given has the value of the component's MCA parameter of that name. */
bool hint_is_on(const struct window *window, const struct creation *new, const char *key);
bool hint_is_given(const struct creation *new, const char *key);
void hint_turn_off(struct creation *new, const char *key);

/* Makes osc/rdma take the accumulate lock for a compare-and-swap too. */
void rdma_lock_swaps(const struct window *window, struct creation *new);

static inline bool is_on_ucx(const struct window *window)
{
    return window->component == STOCK_UCX;
}

static inline bool has_single_intrinsic(const struct window *window)
{
    return window->single_intrinsic;
}

static inline bool is_on_pt2pt(const struct window *window)
{
    return window->component == STOCK_PT2PT;
}

/* Whether osc/rdma may reach some rank of the window through a transport. */
static inline bool is_on_rdma_transport(const struct window *window)
{
    return window->component == STOCK_RDMA && !window->in_shared_memory;
}

/* Whether stock is sure to compute in the target's own memory. On several nodes osc/rdma may do so
 * too, where this is false. */
static inline bool is_in_memory(const struct window *window, int rank)
{
    return window->in_shared_memory ||
           (rank == window->rank && (window->component == STOCK_PT2PT ||
                                     (window->component == STOCK_RDMA && window->on_one_node)));
}

/* The opposite, for osc/rdma. On several nodes, neither may be sure. */
static inline bool is_over_network(const struct window *window, int rank)
{
    return window->component == STOCK_RDMA && rank != window->rank &&
           window->flavor != MPI_WIN_FLAVOR_ALLOCATE;
}

static inline bool has_atomic_size(const ompi_datatype_t *type)
{
    return type->super.size == 4 || type->super.size == 8;
}

/* We know only our own displacement unit, which is nearly always the target's too. */
static inline bool fits_atomics(const struct window *window, const struct buffer *target)
{
    return has_atomic_size(target->type) &&
           ((size_t)(target->address * window->unit) & (target->type->super.size - 1)) == 0;
}

static inline bool has_misplacing_rdma(const struct window *window)
{
    return rdma_misplaces_fetched_parts() && is_on_rdma_transport(window);
}

/* osc/rdma cuts an accumulate into parts that are contiguous on both sides. This says whether it
 * tries its network atomics on one of them. */
bool has_short_part(const struct window *window, const struct operation *operation);

/* Whether osc/rdma, trying its network atomics on this element, is sure to find some. */
bool rdma_has_atomics_for(const ompi_datatype_t *element);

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
