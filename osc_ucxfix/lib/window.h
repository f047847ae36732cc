/* What the plugin keeps for each window. The stock module stays the window's module, and has no
 * field to spare. So the record starts with a copy of the window's class, and stands in for it. */
#ifndef OSC_UCXFIX_WINDOW_H
#define OSC_UCXFIX_WINDOW_H

#include "common/plugin.h"

enum stock_component {
    STOCK_UCX,
    STOCK_RDMA,
    STOCK_SM,
    STOCK_PT2PT,
    STOCK_OTHER
};

/* The arguments of a component's query and select functions. */
struct creation {
    ompi_win_t *win;
    void **base;
    size_t size;
    int unit;
    ompi_communicator_t *comm;
    opal_info_t *info;
    int flavor;
    int *model;
};

struct operation;

struct window {
    opal_class_t class_copy, *class;
    ompi_win_t *win;

    hotfix_set fixes;
    enum stock_component component;
    ompi_osc_base_module_t stock; /* the table as it was before we replaced entries */
    int (*perform)(struct window *window, const struct operation *operation);
    int rank, unit;
    bool on_one_node;
    bool in_shared_memory; /* stock reaches every rank's part with loads and stores */
    bool computes_later;   /* osc/ucx may apply an operation after the call has returned */
    size_t fragment;       /* the bytes that osc/rdma or osc/pt2pt handles in one step */
    size_t most_atomics;   /* the elements that osc/rdma updates with network atomics */
    bool single_intrinsic; /* osc/ucx has the hint acc_single_intrinsic */
    bool by_region;        /* osc/rdma looks a region up for each operation, and we help it */
    bool has_shortcut;     /* ordinary operations go straight to stock */
    unsigned polls;
    unsigned attach_limit;   /* osc/rdma's, for this window */
    bool has_resident_table; /* of that size, and larger than stock's */
    void *attachments;       /* from malloc, for whichever fix handles attach and detach */
    void (*release)(struct window *window); /* what else that fix keeps, or NULL */
};

static inline struct window *window_of(const ompi_win_t *win)
{
    return (struct window *)((const opal_object_t *)win)->obj_class;
}

static inline bool window_has(const struct window *window, enum hotfix_id fix)
{
    return hotfix_in(window->fixes, fix);
}

/* A blank record, or NULL without memory. */
struct window *window_add(ompi_win_t *win);

/* Gives the window its class back, and frees the record. */
void window_remove(struct window *window);

#endif
