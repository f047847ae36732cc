/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi_request_default_wait_all, _test_all and _test_any mark a persistent request inactive and go
 * on, without a look at its error. Since 5.0.10 only the first does, if it gets no statuses. We
 * look again after those calls, from the time when the program makes a persistent request.
 *
 * Upstream: ompi#13432; commit 1054b59773, which is in 5.0.10, mends a part of it. */
#include "hook_hotfix/lib/descriptor.h"
#include "hook_hotfix/lib/lost_errors.h"

static mca_pml_base_module_t next;

/* Some collectives make persistent requests of their own, with negative tags. */
static void note_request(int tag)
{
    if (tag >= MPI_ANY_TAG)
        watch_for_lost_errors(FIX_persistent_error_lost);
}

static int init_receive(void *buffer, size_t count, ompi_datatype_t *type, int peer, int tag,
                        ompi_communicator_t *comm, ompi_request_t **request)
{
    note_request(tag);
    return next.pml_irecv_init(buffer, count, type, peer, tag, comm, request);
}

static int init_send(const void *buffer, size_t count, ompi_datatype_t *type, int peer, int tag,
                     mca_pml_base_send_mode_t mode, ompi_communicator_t *comm,
                     ompi_request_t **request)
{
    note_request(tag);
    return next.pml_isend_init(buffer, count, type, peer, tag, mode, comm, request);
}

const struct library_fix persistent_error_lost_fix = {
    {FIX_persistent_error_lost, .disarm = stop_watching_for_lost_errors, .reads = READS_REQUESTS},
    .hooks = HOOKS({TABLE_HOOK(mca_pml.pml_irecv_init, next.pml_irecv_init, init_receive)},
                   {TABLE_HOOK(mca_pml.pml_isend_init, next.pml_isend_init, init_send)})};
