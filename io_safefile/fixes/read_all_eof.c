/* SPDX-License-Identifier: BSD-3-Clause */
/* The status of a collective read holds the count that was asked for, even if the file ends
 * sooner. The rest of the buffer then gets whatever the aggregator's memory held.
 *
 * We work the count out from the file's size, and have the aggregators send zeros for the rest. The
 * size is taken after the read, since only by then have the other ranks' earlier writes arrived.
 *
 * Upstream: ompi#14015 and ompi#12973. */
#include "io_safefile/lib/batches.h"
#include "io_safefile/lib/descriptor.h"
#include "io_safefile/lib/view.h"

/* A view may have many blocks, so they are not walked for each read. */
static MPI_Offset known_end(struct file *file)
{
    if (file->end.size != file->min_size) {
        file->end.size = file->min_size;
        file->end.position = position_of(file, file->min_size);
    }
    return file->end.position;
}

/* Without aggregators, stock makes this read too, and then overwrites its count. */
static ssize_t read_alone(struct file *file, const struct call *call)
{
    struct call read = *call;
    read.form = 0;
    ssize_t status = pass_on(file, &read);
    if (status == MPI_SUCCESS &&
        call->status->_ucount < (size_t)call->count * call->type->super.size)
        found(file, FIX_read_all_eof, HOTFIX_HIT, call);
    return status;
}

static ssize_t correct_count(struct file *file, const struct call *call)
{
    /* Stock's independent read counts right, and only MPI_File_read_all overwrites that. */
    bool is_counted = !file->aggregates && (call->form & (AT_OFFSET | SHARED));
    if (is_counted || (call->form & NONBLOCKING) || call->status == MPI_STATUS_IGNORE)
        return pass_on(file, call);
    if (!file->aggregates && !(file->traits & EXTERNAL32) && repairs(file, FIX_read_all_eof))
        return read_alone(file, call);
    struct call read = *call;
    int status = repairs(file, FIX_read_all_eof) ? fix_offset(file, &read, NULL) : MPI_SUCCESS;
    if (status != MPI_SUCCESS || (read.form & SHARED))
        return status != MPI_SUCCESS ? status : pass_on(file, call);

    MPI_Offset start = start_of(file, &read), end = start + bytes_in_file(file, &read);
    status = (int)pass_on(file, &read);
    if (status != MPI_SUCCESS || start == end || known_end(file) >= end || file_size(file) < 0)
        return status;
    MPI_Offset file_end = known_end(file);
    if (file_end < end && found(file, FIX_read_all_eof, HOTFIX_HIT, call))
        call->status->_ucount = (size_t)OMPIO_MAX(file_end - start, 0);
    return status;
}

static void clear_past(const struct batch *batch, MPI_Offset size)
{
    for (int i = 0; i < batch->count; i++) {
        const hotfix_piece *piece = &batch->pieces[i];
        size_t present = (size_t)OMPIO_MAX(size - hotfix_piece_start(piece), 0);
        if (present < piece->length)
            memset((char *)piece->memory_address + present, 0, piece->length - present);
    }
}

/* This also serves fcoll/two_phase, which reads a span before it writes that. */
static ssize_t clear_rest(struct file *file, const struct call *call)
{
    const struct batch *batch = call->batch;
    if (!repairs(file, FIX_read_all_eof))
        return pass_on(file, call);
    /* An asynchronous read is cleared beforehand, and overwrites what the file has gained since. */
    if (batch->request && (file->size_is_fresh || file_size(file) >= 0))
        clear_past(batch, file->min_size);
    ssize_t result = pass_on(file, call);
    if (batch->request || result < 0 || (size_t)result == bytes_of_batch(batch))
        return result;
    MPI_Offset size = file_size(file);
    /* Another aggregator may have made the file longer since. */
    if (size >= 0)
        clear_past(batch, batch->count == 1 ? hotfix_piece_start(batch->pieces) + result : size);
    return result;
}

static const struct io_rule count = {
    .actions = ON(READ), .traits = COLLECTIVE, .watch = correct_count};
static const struct io_rule rest = {
    .actions = ON(READ_BATCH), .traits = AGGREGATED, .watch = clear_rest};

const struct io_fix read_all_eof_fix = {
    .base = {.id = FIX_read_all_eof},
    .rules = RULES(&count, &rest),
};
