/* An intercommunicator whose context id is below its parent's carries a spare reference. To drop
 * that, MPI_Comm_free calls itself until the communicator is gone, and so drops the references of
 * pending operations too. It frees the local communicator first, which is our cue: with the mark
 * of the spare reference removed, it calls itself exactly once. */
#include "pml_sync/fixes.h"

#include <stdlib.h>

static mca_pml_base_module_add_comm_fn_t stock_add_comm;
static mca_pml_base_module_del_comm_fn_t stock_del_comm;

/* The intercommunicators that exist. The mark is set only after add_comm, so all are listed. */
static struct pair {
    struct pair *next;
    ompi_communicator_t *inter, *local;
} * pairs;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static int add_comm(ompi_communicator_t *comm)
{
    int status = stock_add_comm(comm);
    struct pair *pair =
        status == OMPI_SUCCESS && OMPI_COMM_IS_INTER(comm) ? malloc(sizeof *pair) : NULL;
    if (!pair)
        return status;
    pthread_mutex_lock(&lock);
    *pair = (struct pair){pairs, comm, HOTFIX_COMM_FIELD(comm, c_local_comm)};
    pairs = pair;
    pthread_mutex_unlock(&lock);
    return status;
}

static void remove_mark(ompi_communicator_t *inter)
{
    enum {
        HANDLE_AND_SPARE = 2
    };
    if (!OMPI_COMM_IS_EXTRA_RETAIN(inter) ||
        inter->super.s_base.obj_reference_count <= HANDLE_AND_SPARE)
        return;
    inter->c_flags &= ~(uint32_t)OMPI_COMM_EXTRA_RETAIN;
    hotfix_count(FIX_freed_intercomm);
}

static int del_comm(ompi_communicator_t *comm)
{
    pthread_mutex_lock(&lock);
    struct pair **link = &pairs;
    while (*link && (*link)->local != comm && (*link)->inter != comm)
        link = &(*link)->next;
    struct pair *pair = *link;
    if (pair) {
        remove_mark(pair->inter);
        *link = pair->next;
        free(pair);
    }
    pthread_mutex_unlock(&lock);
    return stock_del_comm(comm);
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
    while (pairs) {
        struct pair *pair = pairs;
        pairs = pair->next;
        free(pair);
    }
}
