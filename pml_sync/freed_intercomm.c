/* An intercommunicator whose context id is below its parent's carries a spare reference. To drop
 * that, MPI_Comm_free calls itself until the communicator is gone, and so drops the references of
 * pending operations too. It frees the local communicator first, which is our cue: with the mark
 * of the spare reference removed, it calls itself exactly once. */
#include "common/host/comm_references.h"
#include "common/host/pml_fragments.h"
#include "pml_sync/fixes.h"

#include <stdatomic.h>
#include <stdlib.h>

static mca_pml_base_module_add_comm_fn_t stock_add_comm;
static mca_pml_base_module_del_comm_fn_t stock_del_comm;

/* By a communicator's index: an intercommunicator's local one, and the reverse, while both exist.
 * The mark is set only after add_comm, so all intercommunicators are entered. */
static ompi_communicator_t **partners;
static atomic_size_t room;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static size_t index_of(ompi_communicator_t *comm)
{
    return hotfix_comm_index(comm).sub;
}

static bool make_room_for(ompi_communicator_t *comm)
{
    if (index_of(comm) < room)
        return true;
    size_t wanted = 2 * index_of(comm) + 1;
    ompi_communicator_t **grown = reallocarray(partners, wanted, sizeof(ompi_communicator_t *));
    if (!grown)
        return false;
    for (size_t index = room; index < wanted; index++)
        grown[index] = NULL;
    partners = grown;
    room = wanted;
    return true;
}

__attribute__((noinline)) static int add_intercomm(ompi_communicator_t *inter)
{
    int status = stock_add_comm(inter);
    ompi_communicator_t *local = HOTFIX_COMM_FIELD(inter, c_local_comm);
    pthread_mutex_lock(&lock);
    if (status == OMPI_SUCCESS && local && make_room_for(inter) && make_room_for(local)) {
        partners[index_of(inter)] = local;
        partners[index_of(local)] = inter;
    }
    pthread_mutex_unlock(&lock);
    return status;
}

static int add_comm(ompi_communicator_t *comm)
{
    return OMPI_COMM_IS_INTER(comm) ? add_intercomm(comm) : stock_add_comm(comm);
}

__attribute__((noinline)) static int del_any_comm(ompi_communicator_t *comm)
{
    enum {
        HANDLE_AND_SPARE = 2
    };
    pthread_mutex_lock(&lock);
    ompi_communicator_t *partner = index_of(comm) < room ? partners[index_of(comm)] : NULL;
    if (partner) {
        if (partner->super.s_base.obj_reference_count > HANDLE_AND_SPARE &&
            hotfix_comm_unmark(partner))
            hotfix_count(FIX_freed_intercomm);
        partners[index_of(partner)] = partners[index_of(comm)] = NULL;
    }
    pthread_mutex_unlock(&lock);
    return stock_del_comm(comm);
}

static int del_comm(ompi_communicator_t *comm)
{
    return room ? del_any_comm(comm) : stock_del_comm(comm);
}

void freed_intercomm_start(void)
{
    if (!hotfix_is_on(FIX_freed_intercomm))
        return;
    INTERPOSE(mca_pml.pml_add_comm, stock_add_comm, add_comm);
    INTERPOSE(mca_pml.pml_del_comm, stock_del_comm, del_comm);
}

void freed_intercomm_stop(void)
{
    room = 0;
    free(partners);
    partners = NULL;
}
