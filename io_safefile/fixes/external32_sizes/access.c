/* SPDX-License-Identifier: BSD-3-Clause */
/* A collective or nonblocking access is converted whole, as stock does it. */
#include "io_safefile/fixes/external32_sizes/access.h"

#include "common/external32/convert.h"
#include "common/host/patch.h"
#include "io_safefile/lib/converting.h"
#include "io_safefile/lib/view.h"

struct staging {
    bool writes;
    void *buffer;
    size_t count, size;
    MPI_Datatype type;
    char bytes[];
};

static enum hotfix_finding detect(struct file *file, const struct call *call)
{
    (void)file;
    return call->count > 0 && hotfix_external32_reencodes(call->type) ? HOTFIX_EXPOSED
                                                                      : HOTFIX_SOUND;
}

/* Takes the bytes that stock has moved, and returns how many those are in memory. */
static size_t finish(struct staging *staging, size_t moved)
{
    size_t converted = moved < staging->size ? 0 : staging->count * staging->type->super.size;
    struct hotfix_external32_window window = {staging->bytes, staging->size, moved, NULL};
    if (!staging->writes)
        hotfix_external32_stream(false, staging->buffer, staging->count, staging->type, &window,
                                 &converted);
    free(staging);
    return converted;
}

/* Other ranks may be waiting in the call, so one that cannot convert takes part with no data. */
static ssize_t refuse(struct file *file, const struct call *call, int error)
{
    struct call nothing = *call;
    nothing.count = 0;
    if ((call->form & COLLECTIVE) && (!(call->form & NONBLOCKING) || (call->form & SHARED)))
        pass_on(file, &nothing);
    return error;
}

static ssize_t convert_whole(struct file *file, const struct call *call)
{
    size_t size = (size_t)bytes_in_file(file, call);
    MPI_Status status = {0};
    struct call bytes = *call;
    bytes.count = (hotfix_io_count)size;
    bytes.type = MPI_BYTE;
    bytes.status = &status;
    if ((size_t)bytes.count != size)
        return refuse(file, call, MPI_ERR_COUNT);
    struct staging *staging = malloc(sizeof *staging + size);
    if (!staging)
        return refuse(file, call, MPI_ERR_NO_MEM);
    *staging = (struct staging){call->action == WRITE, call->buffer, (size_t)call->count, size,
                                call->type};
    bytes.buffer = staging->bytes;
    int error = staging->writes ? hotfix_external32_pack(call->buffer, staging->count, call->type,
                                                         staging->bytes, size, &size)
                                : MPI_SUCCESS;
    if (error) {
        free(staging);
        return refuse(file, call, error);
    }
    file->attachment = staging;
    ssize_t result = pass_on(file, &bytes);
    if (file->attachment)
        status._ucount = finish(staging, status._ucount);
    file->attachment = NULL;
    if (call->status != MPI_STATUS_IGNORE)
        call->status->_ucount = status._ucount;
    return result;
}

static ssize_t repair(struct file *file, const struct call *call)
{
    bool is_whole = (call->form & (COLLECTIVE | NONBLOCKING)) ||
                    ((call->form & SHARED) && !hotfix_has_shared_pointer(file->ompio));
    return is_whole ? convert_whole(file, call) : convert_in_pieces(file, call);
}

static ssize_t finish_when_over(struct file *file, const struct call *call)
{
    const struct transfer *transfer = call->transfer;
    ompi_status_public_t *status = &transfer->request->req_status;
    bool is_over = pass_on(file, call);
    if (is_over && transfer->attachment)
        HOTFIX_WRITE(status->_ucount, finish(transfer->attachment, status->_ucount));
    return is_over;
}

const struct io_rule external32_accesses = {
    .actions = ON(READ) | ON(WRITE), .traits = EXTERNAL32, .detect = detect, .repair = repair};
const struct io_rule external32_transfers = {
    .actions = ON(POLL), .traits = EXTERNAL32, .watch = finish_when_over};
