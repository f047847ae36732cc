/* SPDX-License-Identifier: BSD-3-Clause */
#include "pml_sync/fixes/freed_comm_pending/observing.h"

#include "common/findings.h"
#include "pml_sync/lib/requests.h"

mca_pml_base_module_t after_counting;
static ompi_request_free_fn_t next_free[2]; /* by whether a request is persistent */

enum {
    SLOTS = 1 << 14,
    BYTES_APART = 256
};

_Static_assert(sizeof(ompi_communicator_t) >= BYTES_APART, "neighbours have different slots");

/* A request may point to a communicator that is gone, so only the address finds the slot. Two that
 * share one can make an exposure of nothing, but no hit. */
static struct slot {
    volatile int32_t receives;
    const ompi_communicator_t *freed; /* with receives, and no other has taken its address since */
} slots[SLOTS];

static struct slot *slot_of(const ompi_communicator_t *comm)
{
    return &slots[(uintptr_t)comm / BYTES_APART % SLOTS];
}

RARELY_CALLED static int free_after_comm(ompi_request_t **request)
{
    if ((*request)->req_status.MPI_ERROR != MPI_SUCCESS && on_failure_after_free)
        on_failure_after_free(NULL);
    return ompi_request_free(request);
}

static int free_counted(ompi_request_t **request)
{
    const ompi_communicator_t *comm = (*request)->req_mpi_object.comm;
    OPAL_THREAD_ADD_FETCH32(&slot_of(comm)->receives, -1);
    /* UCX recycles requests without setting them up again. */
    HOTFIX_WRITE((*request)->req_free, next_free[(*request)->req_persistent]);
    return slot_of(comm)->freed == comm ? free_after_comm(request) : ompi_request_free(request);
}

static int count_receive(int status, ompi_request_t **request)
{
    if (status != OMPI_SUCCESS)
        return status;
    OPAL_THREAD_ADD_FETCH32(&slot_of((*request)->req_mpi_object.comm)->receives, 1);
    HOOK_REQUEST((*request)->req_free, next_free[(*request)->req_persistent], free_counted);
    return OMPI_SUCCESS;
}

int count_irecv(void *buffer, size_t count, ompi_datatype_t *type, int peer, int tag,
                ompi_communicator_t *comm, ompi_request_t **request)
{
    if (OMPI_COMM_IS_INTRINSIC(comm))
        return after_counting.pml_irecv(buffer, count, type, peer, tag, comm, request);
    return count_receive(after_counting.pml_irecv(buffer, count, type, peer, tag, comm, request),
                         request);
}

int count_irecv_init(void *buffer, size_t count, ompi_datatype_t *type, int peer, int tag,
                     ompi_communicator_t *comm, ompi_request_t **request)
{
    return count_receive(
        after_counting.pml_irecv_init(buffer, count, type, peer, tag, comm, request), request);
}

int add_counted_comm(ompi_communicator_t *comm)
{
    if (slot_of(comm)->freed == comm)
        slot_of(comm)->freed = NULL;
    return after_counting.pml_add_comm(comm);
}

/* Whether a receive takes the wrong message depends on what the peers send next. */
RARELY_CALLED static int delete_under_receives(ompi_communicator_t *comm)
{
    if (!OMPI_COMM_IS_INTRINSIC(comm)) {
        slot_of(comm)->freed = comm;
        RECORD_FINDING(FIX_freed_comm_pending, HOTFIX_EXPOSED, "a communicator with %d receives",
                       (int)slot_of(comm)->receives);
    }
    return after_counting.pml_del_comm(comm);
}

int delete_counted_comm(ompi_communicator_t *comm)
{
    return slot_of(comm)->receives > 0 ? delete_under_receives(comm)
                                       : after_counting.pml_del_comm(comm);
}
