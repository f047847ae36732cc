/* osc/ucx gives a newly attached region the reference count of whatever was in its slot, plus one.
 * A detach then leaves the region in the table, where it hides others and uses up the slots.
 *
 * We predict the count, and detach the surplus right after the attach. */
#include "common/host/osc_ucx_table.h"
#include "osc_ucxfix/fixes.h"

#include <stdlib.h>

struct prediction {
    pthread_mutex_t lock;
    bool lost; /* after a failure half way, a guess could detach a live region */
    struct ucx_table table;
};

static int detach_once(struct window *window, const void *base)
{
    struct prediction *prediction = window->attachments;
    int status = window->stock.osc_win_detach(window->win, base);
    prediction->lost |= status != OMPI_SUCCESS;
    if (!prediction->lost)
        ucx_table_detach(&prediction->table, (uintptr_t)base);
    return status;
}

static int attach_once(struct window *window, void *base, size_t size)
{
    struct prediction *prediction = window->attachments;
    int status = window->stock.osc_win_attach(window->win, base, size);
    prediction->lost |= (status != OMPI_SUCCESS) != ucx_table_is_full(&prediction->table);
    if (status != OMPI_SUCCESS || prediction->lost)
        return status;

    int surplus = ucx_table_attach(&prediction->table, (uintptr_t)base, size);
    if (surplus > 0)
        hotfix_count(FIX_ucx_attach_refcount);
    while (surplus-- > 0 && !prediction->lost)
        detach_once(window, base);
    return OMPI_SUCCESS;
}

static int attach(ompi_win_t *win, void *base, size_t size)
{
    struct window *window = window_of(win);
    struct prediction *prediction = window->attachments;
    pthread_mutex_lock(&prediction->lock);
    int status = attach_once(window, base, size);
    pthread_mutex_unlock(&prediction->lock);
    return status;
}

static int detach(ompi_win_t *win, const void *base)
{
    struct window *window = window_of(win);
    struct prediction *prediction = window->attachments;
    pthread_mutex_lock(&prediction->lock);
    int status = detach_once(window, base);
    pthread_mutex_unlock(&prediction->lock);
    return status;
}

void mend_attach_refcount(struct window *window, ompi_osc_base_module_t *table)
{
    if (window->component != STOCK_UCX || window->win->w_flavor != MPI_WIN_FLAVOR_DYNAMIC ||
        !window_has(window, FIX_ucx_attach_refcount))
        return;
    struct prediction *prediction = malloc(sizeof *prediction);
    if (!prediction)
        return;
    *prediction = (struct prediction){.lock = PTHREAD_MUTEX_INITIALIZER};
    window->attachments = prediction;
    table->osc_win_attach = attach;
    table->osc_win_detach = detach;
}
