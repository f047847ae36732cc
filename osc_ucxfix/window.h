/* What the plugin keeps for each window. The stock module stays the window's module, so this is
 * found by the window's address. */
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

struct operation;

struct window {
    ompi_win_t *win; /* NULL while the record is spare */
    struct window *next;

    hotfix_set fixes;
    enum stock_component component;
    ompi_osc_base_module_t stock; /* the table as it was before we replaced entries */
    int (*perform)(struct window *window, const struct operation *operation);
    int rank, unit;
    bool on_one_node;
    bool single_intrinsic; /* osc/ucx has the hint acc_single_intrinsic */
    bool by_region;        /* osc/rdma looks a region up for each operation, and we help it */
    bool has_shortcut;     /* ordinary operations go straight to stock */
    unsigned polls;
    unsigned attach_limit; /* osc/rdma's, for this window */
    void *attachments;     /* of whichever fix handles attach and detach */
    void (*release_attachments)(void *attachments);
};

enum {
    WINDOW_BUCKET_BITS = 8
};

extern struct window *window_buckets[1 << WINDOW_BUCKET_BITS];

static inline struct window **window_bucket(const ompi_win_t *win)
{
    return &window_buckets[(uintptr_t)win * UINT64_C(0x9e3779b97f4a7c15) >>
                           (64 - WINDOW_BUCKET_BITS)];
}

/* Needs no lock, because a record never leaves its chain. */
static inline struct window *window_of(const ompi_win_t *win)
{
    struct window *window = __atomic_load_n(window_bucket(win), __ATOMIC_ACQUIRE);
    while (__atomic_load_n(&window->win, __ATOMIC_RELAXED) != win)
        window = window->next;
    return window;
}

static inline bool window_has(const struct window *window, enum hotfix_id fix)
{
    return hotfix_in(window->fixes, fix);
}

/* A blank record, or NULL without memory. */
struct window *window_add(ompi_win_t *win);

void window_remove(struct window *window);

#endif
