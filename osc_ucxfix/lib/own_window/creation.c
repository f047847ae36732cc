/* Making and freeing our windows. */
#include "common/host/osc_host.h"
#include "osc_ucxfix/lib/attachments.h"
#include "osc_ucxfix/lib/own_window/own.h"
#include "osc_ucxfix/lib/own_window/own_window.h"

#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

static void destroy(struct own_window *own)
{
    own_drop_peers(own);
    own_drop_regions(own);
    own_deallocate(own, own->control, sizeof *own->control);
    if (own->registration)
        fabric_deregister(own->registration);
    if (own->fabric)
        fabric_leave();
    if (own->comm)
        host_free_communicator(&own->comm);
    own_unshare(own);
    free(own->allocated);
    free(own->keys);
    free(own->cards);
    free(own->links);
    free(own->peers);
    free(own->access);
    free(own->started);
    free(own->exposure);
    free(own);
}

/* The next window gets the control block, so no release of a lock may still be under way. */
static int free_window(ompi_win_t *win)
{
    struct own_window *own = own_of(win);
    int status = MPI_SUCCESS;
    for (int rank = 0; own->fabric && rank < own->ranks && status == MPI_SUCCESS; rank++)
        status = fabric_drain(own->links[rank]);
    int joint_status = host_barrier(own->comm);
    if (status != MPI_SUCCESS || joint_status != MPI_SUCCESS)
        return status != MPI_SUCCESS ? status : joint_status;
    destroy(own);
    window_remove(window_of(win));
    return MPI_SUCCESS;
}

/* All that this rank can do alone. */
static bool prepare(struct own_window *own, const struct creation *new, bool on_ucp)
{
    own->mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    own->dynamic = new->flavor == MPI_WIN_FLAVOR_DYNAMIC;
    own->regions.stride = sizeof(struct entry);
    own->empty_regions = NO_EMPTY_REGIONS;
    PMPI_Comm_rank(new->comm, &own->rank);
    PMPI_Comm_size(new->comm, &own->ranks);
    own->cards = calloc((size_t)own->ranks, sizeof *own->cards);
    own->links = calloc((size_t)own->ranks, sizeof *own->links);
    own->peers = calloc((size_t)own->ranks, sizeof *own->peers);
    own->access = calloc((size_t)own->ranks, sizeof *own->access);
    if (!own->cards || !own->links || !own->peers || !own->access ||
        (on_ucp && !(own->fabric = fabric_join())) ||
        !(own->control = own_allocate(own, sizeof *own->control)))
        return false;
    *own->control = (struct control){.summary.table_seal = table_seal(&(struct table){0})};
    return true;
}

bool own_agree(ompi_communicator_t *comm, bool holds)
{
    int all = holds;
    return PMPI_Allreduce(MPI_IN_PLACE, &all, 1, MPI_INT, MPI_MIN, comm) == MPI_SUCCESS && all &&
           holds;
}

/* Collective for a shared window. */
static bool expose_fixed_memory(struct own_window *own, const struct creation *new,
                                struct fabric_memory *memory)
{
    if (new->flavor == MPI_WIN_FLAVOR_CREATE)
        memory->base = *new->base;
    else if (new->flavor == MPI_WIN_FLAVOR_SHARED)
        memory->base = own_share(own, new);
    else if (posix_memalign(&own->allocated, (size_t)getpagesize(), new->size) == 0)
        memory->base = own->allocated;
    if (!memory->base)
        return new->size == 0 && new->flavor != MPI_WIN_FLAVOR_SHARED;
    if (new->size == 0 || !own->fabric)
        return true;
    if (!fabric_register(memory->base, new->size, memory))
        return false;
    own->registration = memory->registration;
    return true;
}

/* Collective: every rank's `mine`, `stride` apart and allocated. NULL on failure. */
static char *gather(const struct own_window *own, const void *mine, size_t size, size_t stride)
{
    char *all = calloc((size_t)own->ranks, MAX(stride, 1));
    if (all)
        memcpy(all + (size_t)own->rank * stride, mine, size);
    if (own_agree(own->comm, all != NULL) &&
        PMPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, all, (int)stride, MPI_BYTE, own->comm) ==
            MPI_SUCCESS)
        return all;
    free(all);
    return NULL;
}

/* Addresses are long, so they are exchanged only if some rank lacks one. */
static bool link_ranks(struct own_window *own, size_t stride)
{
    bool linked = true;
    for (int rank = 0; rank < own->ranks && linked; rank++)
        linked = (own->links[rank] = fabric_find_link(own->cards[rank].worker)) != NULL;
    if (own_agree(own->comm, linked))
        return true;
    char *addresses = gather(own, own->fabric->address, own->fabric->address_size, stride);
    linked = addresses != NULL;
    for (int rank = 0; rank < own->ranks && linked; rank++) {
        const struct card *card = &own->cards[rank];
        own->links[rank] =
            fabric_add_link(card->worker, addresses + (size_t)rank * stride, card->address_size);
        linked = own->links[rank] != NULL;
    }
    free(addresses);
    return own_agree(own->comm, linked);
}

static bool exchange_cards(struct own_window *own, const struct creation *new)
{
    struct fabric_memory memory = {0};
    bool ready = own->dynamic || expose_fixed_memory(own, new, &memory);
    const struct card mine = {.worker = own->fabric ? own->fabric->name : 0,
                              .control = (uintptr_t)own->control,
                              .base = (uintptr_t)memory.base,
                              .size = own->dynamic ? 0 : new->size,
                              .unit = (uint32_t) new->unit,
                              .address_size = own->fabric ? (uint32_t)own->fabric->address_size : 0,
                              .key_size = (uint32_t)memory.key_size,
                              .ready = ready};
    if (PMPI_Allgather(&mine, sizeof mine, MPI_BYTE, own->cards, sizeof mine, MPI_BYTE,
                       own->comm) != MPI_SUCCESS)
        return false;
    size_t address_stride = 0;
    for (const struct card *card = own->cards; card < own->cards + own->ranks; card++) {
        if (!card->ready)
            return false;
        address_stride = MAX(address_stride, card->address_size);
        own->key_stride = MAX(own->key_stride, card->key_size);
    }
    if (own->key_stride &&
        !(own->keys = gather(own, memory.packed_key, memory.key_size, own->key_stride)))
        return false;
    return !own->fabric || link_ranks(own, address_stride);
}

static void hand_over(struct own_window *own, struct window *window, const struct creation *new)
{
    own->module = (ompi_osc_base_module_t){.osc_win_shared_query = own_shared_query,
                                           .osc_win_attach = own_attach,
                                           .osc_win_detach = own_detach,
                                           .osc_free = free_window};
    own_offer_passive_target(&own->module);
    own_offer_active_target(&own->module);
    window->perform = own_perform;
    new->win->w_osc_module = &own->module;
    *new->model = MPI_WIN_UNIFIED;
    if (new->flavor == MPI_WIN_FLAVOR_ALLOCATE || new->flavor == MPI_WIN_FLAVOR_SHARED)
        *new->base = (void *)own->cards[own->rank].base;
}

int own_create(struct window *window, const struct creation *new, bool on_ucp)
{
    struct own_window *own = calloc(1, sizeof *own);
    if (own_agree(new->comm, own && prepare(own, new, on_ucp)) &&
        ompi_comm_dup(new->comm, &own->comm) == OMPI_SUCCESS &&
        PMPI_Comm_set_errhandler(own->comm, MPI_ERRORS_RETURN) == MPI_SUCCESS &&
        exchange_cards(own, new)) {
        hand_over(own, window, new);
        return MPI_SUCCESS;
    }
    if (own)
        destroy(own);
    return MPI_ERR_NO_MEM;
}

void own_shut_down(void)
{
    if (FABRIC_IS_BUILT)
        fabric_shut_down();
}
