/* SPDX-License-Identifier: BSD-3-Clause */
/* What the plugin keeps for each window. The stock module stays the window's module, and has no
 * field to spare. So the record starts with a copy of the window's class, and stands in for it. */
#ifndef OSC_UCXFIX_WINDOW_H
#define OSC_UCXFIX_WINDOW_H

#include "common/plugin.h"
#include "osc_ucxfix/lib/operation.h"

enum stock_component {
    STOCK_UCX,
    STOCK_RDMA,
    STOCK_SM,
    STOCK_PT2PT,
    STOCK_OTHER,
    STOCK_NONE /* no component offers the window */
};

/* This plugin's fixes, numbered from 0. */
enum osc_index {
#define HOTFIX(id, ...) OSC_##id,
#include "common/catalogue/osc.def"
#undef HOTFIX
    OSC_FIX_COUNT
};

struct window;

/* The arguments of a component's query and select functions. */
struct creation {
    ompi_win_t *win;
    void **base;
    size_t size;
    hotfix_unit_t unit;
    ompi_communicator_t *comm;
    opal_info_t *info;
    int flavor;
    int *model;
    int (*rest)(struct window *window, struct creation *new); /* the later fixes, and then stock */
};

typedef int performer(struct window *window, const struct operation *operation);

struct window {
    opal_class_t class_copy, *class;
    ompi_win_t *win;
    ompi_osc_base_module_t stock; /* the table as it was before we replaced entries */

    /* An operation with none of these traits goes straight to stock, and others to `perform`. */
    uint16_t triggers[CALL_COUNT][OP_TYPE_COUNT];
    performer *perform;
    uint64_t rules;     /* those that apply, by their places in the engine's table */
    hotfix_set repairs; /* the other fixes of this window only observe */
    void *states[OSC_FIX_COUNT];
    void (*release)(struct window *window);

    enum stock_component component;
    int flavor, rank, ranks;
    hotfix_unit_t unit;
    bool on_one_node;
    bool in_shared_memory; /* stock reaches every rank's part with loads and stores */
    bool computes_later;   /* osc/ucx may apply an operation after the call has returned */
    bool single_intrinsic; /* osc/ucx has the hint acc_single_intrinsic */
    bool float_atomics;    /* osc/rdma may use network atomics on other data than integers */
    size_t fragment;       /* the bytes that osc/rdma or osc/pt2pt handles in one step */
    size_t most_atomics;   /* the elements that osc/rdma updates with network atomics */
    unsigned attach_limit; /* osc/rdma's */
    unsigned polls;        /* rma_progress keeps this here, where a flush reaches it soonest */
};

static inline struct window *window_of(const ompi_win_t *win)
{
    return (struct window *)((const opal_object_t *)win)->obj_class;
}

static inline bool window_repairs(const struct window *window, enum hotfix_id fix)
{
    return hotfix_in(window->repairs, fix);
}

/* Hands an operation to the rules of the later phases, and then to stock. */
static inline int pass_on(struct window *window, const struct operation *operation)
{
    return window->perform(window, operation);
}

static inline int create_rest(struct window *window, struct creation *new)
{
    return new->rest(window, new);
}

static inline bool is_dynamic(const struct window *window)
{
    return window->flavor == MPI_WIN_FLAVOR_DYNAMIC;
}

struct attaching {
    ompi_osc_base_module_win_attach_fn_t attach;
    ompi_osc_base_module_win_detach_fn_t detach;
};

/* Puts these into the window's table, and returns the ones that they are to call. */
struct attaching enclose_attaching(struct window *window, struct attaching outer);

/* A blank record, or NULL without memory. */
struct window *window_add(ompi_win_t *win);

/* Gives the window its class back, and frees the record. */
void window_remove(struct window *window);

#endif
