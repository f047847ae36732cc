/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi_osc_rdma_attach refuses a region once its table holds osc_rdma_max_attach, which is 64.
 *
 * We ask for a larger table, unless the site has set the size, and keep it from taking memory.
 *
 * Upstream: ompi#7384, where the answer is to raise osc_rdma_max_attach. */
#include "common/host/patch.h"
#include "common/host/variables.h"
#include "osc_ucxfix/fixes/rdma_attach_limit/sparse_table.h"
#include "osc_ucxfix/lib/descriptor.h"
#include "osc_ucxfix/lib/mutex.h"

#include <sys/param.h>

enum {
    RAISED_LIMIT = 5000,     /* unless osc_rdma_max_attach is set */
    MOST_RESIDENT_TABLES = 4 /* of that size, in a process */
};

struct table {
    struct attaching inner;
    unsigned attached;    /* regions, which may share slots */
    void *const *handles; /* stock's, or NULL if they are unknown; those in use come first */
    bool is_resident;     /* in full, and larger than stock's */
};

/* One lock for all windows: stock reads its limit from one variable at each attach. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned *stock_limit, site_limit, resident_tables;

static struct table *table_of(const ompi_win_t *win)
{
    return window_of(win)->states[OSC_rdma_attach_limit];
}

/* What a table of the site's size would make of one more region, where this one is larger. */
static enum hotfix_finding detect(const struct window *window, const struct table *table)
{
    if (!stock_limit || table->attached < site_limit || window->attach_limit <= site_limit)
        return HOTFIX_SOUND;
    if (!table->handles)
        return HOTFIX_EXPOSED;
    return table->handles[site_limit - 1] ? HOTFIX_HIT : HOTFIX_SOUND;
}

static int attach(ompi_win_t *win, void *base, size_t size)
{
    const struct window *window = window_of(win);
    struct table *table = table_of(win);
    mutex_enter(&lock);
    enum hotfix_finding finding = size ? detect(window, table) : HOTFIX_SOUND;
    if (stock_limit)
        HOTFIX_WRITE(*stock_limit, window->attach_limit);
    int status = table->inner.attach(win, base, size);
    if (status == OMPI_ERR_RMA_ATTACH && table->attached >= window->attach_limit)
        finding = HOTFIX_HIT;
    else if (finding != HOTFIX_SOUND)
        note_repair(window, FIX_rdma_attach_limit);
    NOTE_CALL(FIX_rdma_attach_limit, finding, "MPI_Win_attach", "osc/rdma, %u regions attached",
              table->attached);
    table->attached += status == MPI_SUCCESS && size;
    mutex_leave(&lock);
    return status;
}

static int detach(ompi_win_t *win, const void *base)
{
    struct table *table = table_of(win);
    int status = table->inner.detach(win, base);
    mutex_enter(&lock);
    table->attached -= status == MPI_SUCCESS;
    mutex_leave(&lock);
    return status;
}

/* The layout of stock's shared state follows from the limit, so all ranks raise it or none. A
 * table that is resident in full is too large to give to any number of windows. But threads could
 * not have windows with different limits: stock reads one variable to make them and to attach. */
static bool all_raise_limit(ompi_communicator_t *comm, bool is_default, bool is_sparse)
{
    struct {
        int is_set, has_room;
    } any = {!is_default,
             is_sparse || opal_using_threads() || resident_tables < MOST_RESIDENT_TABLES};
    /* A blocking one would make coll/han set itself up on the program's communicator. */
    MPI_Request request;
    return PMPI_Iallreduce(MPI_IN_PLACE, &any, 2, MPI_INT, MPI_MAX, comm, &request) ==
               MPI_SUCCESS &&
           PMPI_Wait(&request, MPI_STATUS_IGNORE) == MPI_SUCCESS && any.has_room && !any.is_set;
}

/* Also for a window whose peers lack the fix: an earlier one may have left the variable raised. */
static void set_limit(struct window *window, const struct creation *new)
{
    struct hotfix_variable limit = hotfix_variable("osc_rdma_max_attach");
    bool raise = false, is_sparse = false;
    if (window_repairs(window, FIX_rdma_attach_limit)) {
        is_sparse = limit.is_default && sparse_table_begin(RAISED_LIMIT);
        raise = all_raise_limit(new->comm, limit.is_default, is_sparse);
    }
    if (!raise)
        sparse_table_end();
    mutex_enter(&lock);
    stock_limit = limit.storage;
    site_limit = site_limit && limit.is_default ? site_limit : *stock_limit;
    window->attach_limit = raise ? MAX(RAISED_LIMIT, site_limit) : site_limit;
    HOTFIX_WRITE(*stock_limit, window->attach_limit);
    table_of(new->win)->is_resident = raise && !is_sparse;
    resident_tables += raise && !is_sparse;
    mutex_leave(&lock);
}

static int create(struct window *window, struct creation *new)
{
    struct table *table = table_of(new->win);
    if (hotfix_is_on(FIX_rdma_attach_limit))
        set_limit(window, new);
    int status = create_rest(window, new);
    table->handles = sparse_table_end();
    if (status == OMPI_SUCCESS)
        table->inner = enclose_attaching(window, (struct attaching){attach, detach});
    return status;
}

static void release(struct window *window)
{
    mutex_enter(&lock);
    resident_tables -= table_of(window->win)->is_resident;
    mutex_leave(&lock);
}

static void disarm(void)
{
    if (stock_limit)
        HOTFIX_WRITE(*stock_limit, site_limit);
    stock_limit = NULL;
    site_limit = 0;
    sparse_table_undo();
}

const struct osc_fix rdma_attach_limit_fix = {
    .base = {.id = FIX_rdma_attach_limit, .arm = require_attach_limit, .disarm = disarm},
    .components = ON(RDMA),
    .applies = is_dynamic,
    .state_size = sizeof(struct table),
    .create = create,
    .release = release,
};
