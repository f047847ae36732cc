/* SPDX-License-Identifier: BSD-3-Clause */
/* For 0 items of an empty datatype, ob1's prepare_recv_req_converter does nothing. A long message
 * is then unpacked with what is left of the request's last convertor. We pass 0 items of MPI_BYTE
 * instead. Receives are left alone until the process commits an empty datatype.
 *
 * Upstream: no report found. */
#include "common/findings.h"
#include "common/host/patch.h"
#include "pml_sync/lib/descriptor.h"

static mca_pml_base_module_t next;
static __typeof__(&opal_datatype_commit) next_commit;
static struct hotfix_patches patches;
static bool is_watching;

RARELY_CALLED static bool meet_empty_receive(void)
{
    RECORD_FINDING(FIX_empty_type_truncation, HOTFIX_EXPOSED, "0 items of an empty datatype");
    return count_repair(FIX_empty_type_truncation);
}

/* A negative tag is a collective's. */
static ompi_datatype_t *safe_type(size_t count, ompi_datatype_t *type, int tag)
{
    return count == 0 && type->super.size == 0 && tag >= MPI_ANY_TAG && meet_empty_receive()
               ? MPI_BYTE
               : type;
}

static int init_receive(void *buffer, size_t count, ompi_datatype_t *type, int peer, int tag,
                        ompi_communicator_t *comm, ompi_request_t **request)
{
    return next.pml_irecv_init(buffer, count, safe_type(count, type, tag), peer, tag, comm,
                               request);
}

static int post_receive(void *buffer, size_t count, ompi_datatype_t *type, int peer, int tag,
                        ompi_communicator_t *comm, ompi_request_t **request)
{
    return next.pml_irecv(buffer, count, safe_type(count, type, tag), peer, tag, comm, request);
}

static int receive(void *buffer, size_t count, ompi_datatype_t *type, int peer, int tag,
                   ompi_communicator_t *comm, ompi_status_public_t *status)
{
    return next.pml_recv(buffer, count, safe_type(count, type, tag), peer, tag, comm, status);
}

static int post_matched(void *buffer, size_t count, ompi_datatype_t *type,
                        struct ompi_message_t **message, ompi_request_t **request)
{
    return next.pml_imrecv(buffer, count, safe_type(count, type, MPI_ANY_TAG), message, request);
}

static int receive_matched(void *buffer, size_t count, ompi_datatype_t *type,
                           struct ompi_message_t **message, ompi_status_public_t *status)
{
    return next.pml_mrecv(buffer, count, safe_type(count, type, MPI_ANY_TAG), message, status);
}

RARELY_CALLED static void watch_receives(void)
{
    bool is_done =
        HOTFIX_REPLACE(&patches, mca_pml.pml_irecv_init, next.pml_irecv_init, init_receive) &&
        HOTFIX_REPLACE(&patches, mca_pml.pml_irecv, next.pml_irecv, post_receive) &&
        HOTFIX_REPLACE(&patches, mca_pml.pml_recv, next.pml_recv, receive) &&
        HOTFIX_REPLACE(&patches, mca_pml.pml_imrecv, next.pml_imrecv, post_matched) &&
        HOTFIX_REPLACE(&patches, mca_pml.pml_mrecv, next.pml_mrecv, receive_matched);
    __atomic_store_n(&is_watching, is_done, __ATOMIC_RELEASE);
}

static int32_t commit(opal_datatype_t *type)
{
    if (type->size == 0 && !__atomic_load_n(&is_watching, __ATOMIC_ACQUIRE))
        watch_receives();
    return next_commit(type);
}

static void disarm(void)
{
    hotfix_undo(&patches);
    is_watching = false;
}

static const struct pml_hook hooks[] = {
    {IMPORT_HOOK(opal_datatype_commit, next_commit, commit, commit)}, {0}};

const struct pml_fix empty_type_truncation_fix = {
    {FIX_empty_type_truncation, .disarm = disarm, .reads = READS_DATATYPES},
    .components = PML_OB1,
    .hooks = hooks};
