/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi_osc_ucx_win_attach gives a new region the reference count of whatever was in its slot, plus
 * one. A detach then leaves the region in the table, where it hides others and uses up the slots.
 *
 * We predict the count, and detach the surplus right after the attach.
 *
 * Upstream: ompi#12892; fixed by commit c95e4538bf, which is in 5.0.8. */
#include "common/host/osc_ucx_table.h"
#include "osc_ucxfix/lib/descriptor.h"
#include "osc_ucxfix/lib/mutex.h"

struct prediction {
    pthread_mutex_t lock;
    bool lost; /* after a failure half way, a guess could detach a live region */
    bool has_surplus;
    int attached; /* the program's own regions */
    struct ucx_table table;
    struct attaching inner;
};

static bool is_lost(struct prediction *prediction, bool surprised)
{
    if (surprised && !prediction->lost)
        hotfix_stand_down(FIX_ucx_attach_refcount,
                          "osc/ucx failed in an attach or a detach, so its table is unknown");
    prediction->lost |= surprised;
    return prediction->lost;
}

static int detach_once(struct prediction *prediction, ompi_win_t *win, const void *base)
{
    int status = prediction->inner.detach(win, base);
    if (!is_lost(prediction, status != OMPI_SUCCESS))
        ucx_table_detach(&prediction->table, (uintptr_t)base);
    return status;
}

static int attach_once(struct prediction *prediction, ompi_win_t *win, void *base, size_t size)
{
    bool is_full = ucx_table_is_full(&prediction->table);
    if (is_full && !prediction->lost && prediction->has_surplus &&
        prediction->attached < UCX_TABLE_SLOTS)
        NOTE_CALL(FIX_ucx_attach_refcount, HOTFIX_HIT, "MPI_Win_attach",
                  "osc/ucx, a full table with %d regions attached", prediction->attached);
    int status = prediction->inner.attach(win, base, size);
    if (is_lost(prediction, (status != OMPI_SUCCESS) != is_full) || status != OMPI_SUCCESS)
        return status;

    prediction->attached++;
    int surplus = ucx_table_attach(&prediction->table, (uintptr_t)base, size);
    if (surplus == 0)
        return OMPI_SUCCESS;
    NOTE_CALL(FIX_ucx_attach_refcount, HOTFIX_EXPOSED, "MPI_Win_attach",
              "osc/ucx, %zu bytes that a detach will leave in the table", size);
    if (!note_repair(window_of(win), FIX_ucx_attach_refcount))
        prediction->has_surplus = true;
    while (!prediction->has_surplus && !prediction->lost && surplus-- > 0)
        detach_once(prediction, win, base);
    return OMPI_SUCCESS;
}

static int attach(ompi_win_t *win, void *base, size_t size)
{
    struct prediction *prediction = window_of(win)->states[OSC_ucx_attach_refcount];
    mutex_enter(&prediction->lock);
    int status = attach_once(prediction, win, base, size);
    mutex_leave(&prediction->lock);
    return status;
}

static int detach(ompi_win_t *win, const void *base)
{
    struct prediction *prediction = window_of(win)->states[OSC_ucx_attach_refcount];
    mutex_enter(&prediction->lock);
    int status = detach_once(prediction, win, base);
    prediction->attached -= status == OMPI_SUCCESS;
    mutex_leave(&prediction->lock);
    return status;
}

static int create(struct window *window, struct creation *new)
{
    struct prediction *prediction = window->states[OSC_ucx_attach_refcount];
    pthread_mutex_init(&prediction->lock, NULL);
    int status = create_rest(window, new);
    if (status == OMPI_SUCCESS)
        prediction->inner = enclose_attaching(window, (struct attaching){attach, detach});
    return status;
}

const struct osc_fix ucx_attach_refcount_fix = {
    .base = {.id = FIX_ucx_attach_refcount},
    .components = ON(UCX),
    .applies = is_dynamic,
    .state_size = sizeof(struct prediction),
    .create = create,
};
