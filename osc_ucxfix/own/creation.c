/* Making and freeing our windows. */
#include "common/host/osc_host.h"
#include "osc_ucxfix/attachments.h"
#include "osc_ucxfix/own/own.h"

#include <stdlib.h>
#include <unistd.h>

static void destroy(struct own_window *own)
{
    own_drop_peers(own);
    own_drop_regions(own);
    own_deallocate(&own->control_memory);
    if (own->on_fabric)
        fabric_leave();
    if (own->comm)
        host_free_communicator(&own->comm);
    own_unshare(own);
    free(own->allocated);
    free(own->cards);
    free(own->peers);
    free(own->access);
    free(own->started);
    free(own->exposure);
    free(own);
}

static int free_window(ompi_win_t *win)
{
    struct own_window *own = own_of(win);
    for (struct peer *peer = own->used_peers; peer; peer = peer->next)
        peer->unflushed |= peer->released;
    int status = own_flush_peers(own), joint_status = host_barrier(own->comm);
    if (status != MPI_SUCCESS || joint_status != MPI_SUCCESS)
        return status != MPI_SUCCESS ? status : joint_status;
    destroy(own);
    window_remove(window_of(win));
    return MPI_SUCCESS;
}

/* Collective for a shared window. */
static bool expose_memory(struct own_window *own, const struct creation *new, struct card *card)
{
    if (own->dynamic)
        return true;
    void *base = NULL;
    if (new->flavor == MPI_WIN_FLAVOR_CREATE)
        base = *new->base;
    else if (new->flavor == MPI_WIN_FLAVOR_SHARED)
        base = own_share(own, new);
    else if (posix_memalign(&own->allocated, (size_t)getpagesize(), new->size) == 0)
        base = own->allocated;
    card->base = (uintptr_t)base;
    if (!base && new->flavor == MPI_WIN_FLAVOR_SHARED)
        return false;
    return new->size == 0 || own_add_region(own, card->base, new->size) == MPI_SUCCESS;
}

/* All that this rank can do alone. */
static bool prepare(struct own_window *own, const struct creation *new, struct card *card)
{
    own->mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    own->dynamic = new->flavor == MPI_WIN_FLAVOR_DYNAMIC;
    own->regions.stride = sizeof(struct entry);
    own->empty_regions = NO_EMPTY_REGIONS;
    PMPI_Comm_rank(new->comm, &own->rank);
    PMPI_Comm_size(new->comm, &own->ranks);
    own->peers = calloc((size_t)own->ranks, sizeof *own->peers);
    own->access = calloc((size_t)own->ranks, sizeof *own->access);
    own->on_fabric = own->ranks > 1 && fabric_join();
    if (!own->peers || !own->access || (own->ranks > 1 && !own->on_fabric) ||
        !own_allocate(own, outdated_offset(own->ranks, own->ranks), &own->control_memory))
        return false;

    size_t address_size = 0;
    if (own->on_fabric)
        fabric_address(&address_size);
    own->control = own->control_memory.base;
    *card = (struct card){.control = (uintptr_t)own->control,
                          .unit = (uint32_t) new->unit,
                          .address_size = (uint32_t)address_size};
    own->card_size = sizeof *card + address_size + own->control_memory.key_size;
    return true;
}

bool own_agree(ompi_communicator_t *comm, bool ready, size_t *size)
{
    uint64_t facts[2] = {!ready, *size};
    int status = PMPI_Allreduce(MPI_IN_PLACE, facts, 2, MPI_UINT64_T, MPI_MAX, comm);
    *size = facts[1];
    return status == MPI_SUCCESS && !facts[0] && ready;
}

static bool exchange_cards(struct own_window *own, const struct creation *new, struct card *card)
{
    bool exposed = expose_memory(own, new, card);
    own->cards = calloc((size_t)own->ranks, own->card_size);
    if (!own_agree(own->comm, exposed && own->cards, &own->card_size))
        return false;
    char *mine = own->cards + (size_t)own->rank * own->card_size;
    memcpy(mine, card, sizeof *card);
    if (!own->on_fabric)
        return true;
    size_t size;
    const void *address = fabric_address(&size);
    memcpy(mine + sizeof *card, address, size);
    memcpy(mine + sizeof *card + size, own->control_memory.packed_key,
           own->control_memory.key_size);
    return PMPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, own->cards, (int)own->card_size, MPI_BYTE,
                          own->comm) == MPI_SUCCESS;
}

static void hand_over(struct own_window *own, struct window *window, const struct creation *new)
{
    own->module = (ompi_osc_base_module_t){.osc_win_shared_query = own_shared_query,
                                           .osc_win_attach = own_attach,
                                           .osc_win_detach = own_detach,
                                           .osc_free = free_window};
    operation_take_over(&own->module);
    own_offer_passive_target(&own->module);
    own_offer_active_target(&own->module);
    window->perform = own_perform;
    new->win->w_osc_module = &own->module;
    *new->model = MPI_WIN_UNIFIED;
}

int own_create(struct window *window, const struct creation *new)
{
    struct card card = {0};
    struct own_window *own = calloc(1, sizeof *own);
    bool ready = own && prepare(own, new, &card);
    if (own_agree(new->comm, ready, own ? &own->card_size : &(size_t){0}) &&
        ompi_comm_dup(new->comm, &own->comm) == OMPI_SUCCESS &&
        PMPI_Comm_set_errhandler(own->comm, MPI_ERRORS_RETURN) == MPI_SUCCESS &&
        exchange_cards(own, new, &card)) {
        hand_over(own, window, new);
        if (new->flavor == MPI_WIN_FLAVOR_ALLOCATE || new->flavor == MPI_WIN_FLAVOR_SHARED)
            *new->base = (void *)card.base;
        return MPI_SUCCESS;
    }
    if (own)
        destroy(own);
    return MPI_ERR_NO_MEM;
}
