/* SPDX-License-Identifier: BSD-3-Clause */
/* Fences, and post, start, complete and wait, which are empty messages on the window's own
 * communicator. */
#include "common/host/osc_host.h"
#include "osc_ucxfix/lib/own_window/own.h"

#include <stdlib.h>

enum {
    POSTED_TAG,
    COMPLETED_TAG
};

static int complete_operations(struct own_window *own)
{
    int status = own_flush_peers(own);
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    return status;
}

static int fence(int assertions, ompi_win_t *win)
{
    struct own_window *own = own_of(win);
    if (own->locks || own->locked_all || own->started)
        return MPI_ERR_RMA_SYNC;
    int status = complete_operations(own);
    own->fenced = !(assertions & MPI_MODE_NOSUCCEED);
    return first_error(status, host_barrier(own->comm));
}

/* The members' ranks in the window, allocated. */
static int translate(const ompi_win_t *win, ompi_group_t *group, int **ranks, int *count)
{
    PMPI_Group_size(group, count);
    int *found = calloc(2 * (size_t)*count + 1, sizeof *found);
    if (!found)
        return MPI_ERR_NO_MEM;
    int *members = found + *count;
    for (int i = 0; i < *count; i++)
        members[i] = i;
    int status = PMPI_Group_translate_ranks(group, *count, members, win->w_group, found);
    for (int i = 0; i < *count && status == MPI_SUCCESS; i++)
        status = found[i] == MPI_UNDEFINED ? MPI_ERR_GROUP : MPI_SUCCESS;
    if (status == MPI_SUCCESS)
        *ranks = found;
    else
        free(found);
    return status;
}

static int start(ompi_group_t *group, int assertions, ompi_win_t *win)
{
    struct own_window *own = own_of(win);
    if (own->locks || own->locked_all || own->started)
        return MPI_ERR_RMA_SYNC;
    int status = translate(win, group, &own->started, &own->started_count);
    if (status != MPI_SUCCESS)
        return status;
    own->fenced = false;
    for (int i = 0; i < own->started_count && status == MPI_SUCCESS; i++) {
        own->members[own->started[i]].access = ACCESS_STARTED;
        if (!(assertions & MPI_MODE_NOCHECK))
            status = PMPI_Recv(NULL, 0, MPI_BYTE, own->started[i], POSTED_TAG, own->comm,
                               MPI_STATUS_IGNORE);
    }
    return status;
}

static int complete(ompi_win_t *win)
{
    struct own_window *own = own_of(win);
    int status = own->started ? complete_operations(own) : MPI_ERR_RMA_SYNC;
    if (status != MPI_SUCCESS)
        return status;
    for (int i = 0; i < own->started_count; i++) {
        own->members[own->started[i]].access = 0;
        if (status == MPI_SUCCESS)
            status = PMPI_Send(NULL, 0, MPI_BYTE, own->started[i], COMPLETED_TAG, own->comm);
    }
    free(own->started);
    own->started = NULL;
    return status;
}

static int expose_to(struct own_window *own, int rank, int assertions)
{
    int status = PMPI_Irecv(NULL, 0, MPI_BYTE, rank, COMPLETED_TAG, own->comm,
                            &own->exposure[own->exposure_count]);
    own->exposure_count += status == MPI_SUCCESS;
    if (status != MPI_SUCCESS || (assertions & MPI_MODE_NOCHECK))
        return status;
    status = PMPI_Isend(NULL, 0, MPI_BYTE, rank, POSTED_TAG, own->comm,
                        &own->exposure[own->exposure_count]);
    own->exposure_count += status == MPI_SUCCESS;
    return status;
}

static int post(ompi_group_t *group, int assertions, ompi_win_t *win)
{
    struct own_window *own = own_of(win);
    int *ranks, count;
    int status = own->exposure ? MPI_ERR_RMA_SYNC : translate(win, group, &ranks, &count);
    if (status != MPI_SUCCESS)
        return status;
    own->exposure_count = 0;
    own->exposure = calloc(2 * (size_t)count + 1, sizeof *own->exposure);
    status = own->exposure ? MPI_SUCCESS : MPI_ERR_NO_MEM;
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    for (int i = 0; i < count && status == MPI_SUCCESS; i++)
        status = expose_to(own, ranks[i], assertions);
    free(ranks);
    return status;
}

/* Without `ended` it waits. */
static int test_for_origins(ompi_win_t *win, int *ended)
{
    struct own_window *own = own_of(win);
    if (!own->exposure)
        return MPI_ERR_RMA_SYNC;
    int status = ended
                     ? PMPI_Testall(own->exposure_count, own->exposure, ended, MPI_STATUSES_IGNORE)
                     : PMPI_Waitall(own->exposure_count, own->exposure, MPI_STATUSES_IGNORE);
    if (!ended || (status == MPI_SUCCESS && *ended)) {
        free(own->exposure);
        own->exposure = NULL;
        __atomic_thread_fence(__ATOMIC_SEQ_CST);
    }
    return status;
}

static int wait_for_origins(ompi_win_t *win)
{
    return test_for_origins(win, NULL);
}

void own_offer_active_target(ompi_osc_base_module_t *module)
{
    module->osc_fence = fence;
    module->osc_start = start;
    module->osc_complete = complete;
    module->osc_post = post;
    module->osc_wait = wait_for_origins;
    module->osc_test = test_for_origins;
}
