/* SPDX-License-Identifier: BSD-3-Clause */
/* Making and freeing our windows. */
#include "common/host/osc_host.h"
#include "common/host/patch.h"
#include "osc_ucxfix/lib/attachments.h"
#include "osc_ucxfix/lib/own_window/own.h"
#include "osc_ucxfix/lib/own_window/own_window.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

static void destroy(struct own_window *own)
{
    own_drop_peers(own);
    own_drop_regions(own);
    own_deallocate(own, own->control, sizeof *own->control);
    if (own->worker)
        worker_leave();
    if (own->comm)
        host_free_communicator(&own->comm);
    if (own->mapped_size)
        munmap(own->memory, own->mapped_size);
    else
        free(own->memory);
    free(own->members);
    free(own->entries);
    free(own->started);
    free(own->exposure);
    free(own);
}

/* The next window gets the control block, so no release of a lock may still be under way. */
static int free_window(ompi_win_t *win)
{
    struct own_window *own = own_of(win);
    int status = MPI_SUCCESS;
    for (int rank = 0; own->worker && rank < own->ranks && status == MPI_SUCCESS; rank++)
        status = link_flush(own->members[rank].link);
    status = first_error(status, host_barrier(own->comm));
    if (status != MPI_SUCCESS)
        return status;
    destroy(own);
    window_remove(window_of(win));
    return MPI_SUCCESS;
}

/* All that this rank can do alone. */
static bool prepare(struct own_window *own, const struct creation *new, bool on_ucp)
{
    *own = (struct own_window){.mutex = PTHREAD_MUTEX_INITIALIZER,
                               .flavor = new->flavor,
                               .regions.stride = sizeof(struct entry),
                               .empty_regions = NO_EMPTY_REGIONS};
    PMPI_Comm_rank(new->comm, &own->rank);
    PMPI_Comm_size(new->comm, &own->ranks);
    if (!(own->members = calloc((size_t)own->ranks, sizeof *own->members)) ||
        (on_ucp && !(own->worker = worker_join())) ||
        !(own->control = own_allocate(own, sizeof *own->control)))
        return false;
    *own->control = (struct control){.summary.table.checksum = table_checksum(&(struct table){0})};
    own->members[own->rank] = (struct member){.worker = on_ucp ? own->worker->name : 0,
                                              .control = (uintptr_t)own->control,
                                              .unit = (uint64_t) new->unit};
    return true;
}

static bool holds_on_all(ompi_communicator_t *comm, bool holds)
{
    int all = holds;
    return PMPI_Allreduce(MPI_IN_PLACE, &all, 1, MPI_INT, MPI_MIN, comm) == MPI_SUCCESS && all &&
           holds;
}

static bool gather_in_place(const struct own_window *own, void *all, size_t stride)
{
    return PMPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, all, (int)stride, MPI_BYTE, own->comm) ==
           MPI_SUCCESS;
}

/* Collective. Every rank's bytes, padded with zeros to the longest, or NULL on all ranks. */
static char *gather_padded(const struct own_window *own, const void *ours, size_t size,
                           uint64_t *stride)
{
    *stride = size;
    if (PMPI_Allreduce(MPI_IN_PLACE, stride, 1, MPI_UINT64_T, MPI_MAX, own->comm) != MPI_SUCCESS)
        return NULL;
    char *all = calloc((size_t)own->ranks, *stride);
    if (all)
        memcpy(all + own->rank * *stride, ours, size);
    if (holds_on_all(own->comm, all != NULL) && gather_in_place(own, all, *stride))
        return all;
    free(all);
    return NULL;
}

/* Collective. All ranks get the region's key now, so that no put has to wait for its target. */
static bool expose_memory(struct own_window *own, const struct creation *new)
{
    void *base = NULL;
    if (new->flavor == MPI_WIN_FLAVOR_CREATE)
        base = *new->base;
    else if (new->flavor == MPI_WIN_FLAVOR_SHARED)
        base = own_share(own, new->size);
    else if (posix_memalign(&base, (size_t)getpagesize(), new->size) == 0)
        own->memory = base;
    own->members[own->rank].base = (uintptr_t)base;
    own->members[own->rank].size = new->size;
    if (!holds_on_all(own->comm, new->size ? own_add_region(own, base, new->size) == MPI_SUCCESS
                                           : base || new->flavor != MPI_WIN_FLAVOR_SHARED))
        return false;
    const void *entry = new->size ? range_at(&own->regions, own->regions.root) : NULL;
    own->entries = gather_padded(own, entry ? entry : &(struct entry){0}, own->regions.stride,
                                 &own->entry_stride);
    return own->entries != NULL;
}

/* Collective. Without addresses it succeeds only if every rank knows all the others. */
static bool link_members(struct own_window *own, const char *addresses, size_t stride)
{
    bool linked = true;
    for (int rank = 0; rank < own->ranks && linked; rank++) {
        struct member *member = &own->members[rank];
        member->link =
            link_to(member->worker, addresses ? addresses + rank * stride : NULL, stride);
        linked = member->link != NULL;
    }
    return holds_on_all(own->comm, linked);
}

/* Addresses are long, so this is done only if some rank lacks one. */
static bool exchange_addresses(struct own_window *own)
{
    uint64_t stride;
    char *all = gather_padded(own, own->worker->address, own->worker->address_size, &stride);
    bool linked = all && link_members(own, all, stride);
    free(all);
    return linked;
}

static bool meet_members(struct own_window *own, const struct creation *new)
{
    return ompi_comm_dup(new->comm, &own->comm) == OMPI_SUCCESS &&
           PMPI_Comm_set_errhandler(own->comm, MPI_ERRORS_RETURN) == MPI_SUCCESS &&
           (new->flavor == MPI_WIN_FLAVOR_DYNAMIC || expose_memory(own, new)) &&
           gather_in_place(own, own->members, sizeof *own->members) &&
           (!own->worker || link_members(own, NULL, 0) || exchange_addresses(own));
}

int own_create(struct window *window, const struct creation *new, bool on_ucp)
{
    HOTFIX_ASSERT(OWN_HAS_UCP || !on_ucp);
    struct own_window *own = malloc(sizeof *own);
    if (!holds_on_all(new->comm, own && prepare(own, new, on_ucp)) || !meet_members(own, new)) {
        if (own)
            destroy(own);
        return MPI_ERR_NO_MEM;
    }
    own->module = (ompi_osc_base_module_t){.osc_win_shared_query = own_shared_query,
                                           .osc_win_attach = own_attach,
                                           .osc_win_detach = own_detach,
                                           .osc_free = free_window};
    own_offer_passive_target(&own->module);
    own_offer_active_target(&own->module);
    window->perform = own_perform;
    HOTFIX_WRITE(new->win->w_osc_module, &own->module);
    *new->model = MPI_WIN_UNIFIED;
    if (new->flavor == MPI_WIN_FLAVOR_ALLOCATE || new->flavor == MPI_WIN_FLAVOR_SHARED)
        *new->base = (void *)own->members[own->rank].base;
    return MPI_SUCCESS;
}

void own_shut_down(void)
{
    if (OWN_HAS_UCP)
        worker_shut_down();
}
