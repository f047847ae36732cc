/* SPDX-License-Identifier: BSD-3-Clause */
/* ompio's nonblocking accesses divide by zero if the datatype is empty. MPI_Request_free releases
 * the memory of a transfer that still moves, and drops its later pieces. A read in external32 or
 * into device memory is unpacked only when its request is freed. That is too late after
 * MPI_Request_get_status, and the program may have freed the datatype.
 * Where an access in external32 is a chain of requests, its count starts from whatever the memory
 * held, it garbles records, and it moves the file pointer by bytes instead of etypes.
 *
 * We pass a count of 0, wait before freeing, and unpack on completion. The engine holds the
 * datatype. In place of a chain, we convert the access and finish it in the call.
 * threads.c mends a race between the requests of different files.
 *
 * Upstream: no report found. */
#include "common/external32/convert.h"
#include "common/host/patch.h"
#include "io_safefile/fixes/file_requests/threads.h"
#include "io_safefile/lib/converting.h"
#include "io_safefile/lib/descriptor.h"
#include "io_safefile/lib/view.h"

static enum hotfix_finding detect_empty(struct file *file, const struct call *call)
{
    (void)file;
    return call->count > 0 && call->type->super.size == 0 ? HOTFIX_HIT : HOTFIX_SOUND;
}

static ssize_t access_nothing(struct file *file, const struct call *call)
{
    struct call nothing = *call;
    nothing.count = 0;
    return pass_on(file, &nothing);
}

static enum hotfix_finding detect_early_end(struct file *file, const struct call *call)
{
    (void)file;
    return REQUEST_COMPLETE(call->transfer->request) ? HOTFIX_SOUND : HOTFIX_EXPOSED;
}

static ssize_t wait_and_free(struct file *file, const struct call *call)
{
    while (!REQUEST_COMPLETE(call->transfer->request))
        opal_progress();
    return pass_on(file, call);
}

/* The file may end inside a value, and the convertor for external32 crashes on a part of one. */
static size_t bytes_to_unpack(const struct transfer *transfer)
{
    size_t bytes = transfer->request->req_status._ucount, values;
    if (!transfer->type || bytes == transfer->bytes)
        return bytes;
    while (bytes && ompi_datatype_get_elements(transfer->type, bytes, &values) != OMPI_SUCCESS)
        bytes--;
    return bytes;
}

static ssize_t unpack_when_over(struct file *file, const struct call *call)
{
    ompi_request_t *request = call->transfer->request;
    bool is_over = pass_on(file, call);
    if (is_over && hotfix_ompio_stages_read(request) &&
        found(file, FIX_file_requests, HOTFIX_EXPOSED, call))
        hotfix_ompio_unpack_read(request, bytes_to_unpack(call->transfer));
    return is_over;
}

static enum hotfix_finding detect_chain(struct file *file, const struct call *call)
{
    (void)file;
    return HOTFIX_OMPIO_CHAINS_REQUESTS && (call->form & NONBLOCKING) && call->count > 0 &&
                   call->type != MPI_BYTE && call->type != MPI_CHAR
               ? HOTFIX_EXPOSED
               : HOTFIX_SOUND;
}

static int access_blocking(struct file *file, const struct call *call, MPI_Status *result)
{
    struct call access = *call;
    access.form &= AT_OFFSET;
    access.status = result;
    if (!hotfix_external32_reencodes(call->type))
        return (int)convert_in_pieces(file, &access);
    /* external32_sizes is off, so these keep stock's format. The requests are then ompio's own. */
    file->form = access.form;
    return (int)pass_on(file, &access);
}

/* An empty access supplies the request. A failure is still for the wait to tell. */
static ssize_t finish_at_once(struct file *file, const struct call *call)
{
    struct call placed = *call;
    int status = fix_offset(file, &placed, NULL);
    if (status != MPI_SUCCESS || (placed.form & SHARED))
        return status != MPI_SUCCESS ? status : pass_on(file, call);
    status = (int)access_nothing(file, &placed);
    if (status != MPI_SUCCESS)
        return status;
    ompi_request_t *request =
        call->form & SPLIT ? HOTFIX_OMPIO(file->ompio, f_split_coll_req) : *call->request;
    MPI_Status result = {0};
    status = access_blocking(file, &placed, &result);
    HOTFIX_WRITE(request->req_status._ucount, result._ucount);
    HOTFIX_WRITE(request->req_status.MPI_ERROR, file->failure ? take_failure(file) : status);
    HOTFIX_WRITE(request->req_mpi_object.file, file->handle);
    return MPI_SUCCESS;
}

static const struct io_rule chain = {.actions = ON(READ) | ON(WRITE),
                                     .traits = HOTFIX_OMPIO_CHAINS_REQUESTS ? EXTERNAL32 : 0,
                                     .detect = detect_chain,
                                     .repair = finish_at_once};
static const struct io_rule polling = {
    .actions = ON(POLL), .traits = ALWAYS, .watch = unpack_when_over};
static const struct io_rule empty_type = {.actions = ON(READ) | ON(WRITE),
                                          .traits = NONBLOCKING,
                                          .detect = detect_empty,
                                          .repair = access_nothing};
static const struct io_rule freeing = {.actions = ON(FREE_REQUEST),
                                       .traits = ALWAYS,
                                       .detect = detect_early_end,
                                       .repair = wait_and_free};

const struct io_fix file_requests_fix = {
    .base = {.id = FIX_file_requests, .arm = lock_request_list, .disarm = unlock_request_list},
    .rules = RULES(&empty_type, &chain, &freeing, &polling),
};
