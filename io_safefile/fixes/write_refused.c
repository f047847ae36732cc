/* SPDX-License-Identifier: BSD-3-Clause */
/* When the system refuses a write or takes only a part, ompio mostly returns success. An aggregator
 * that does see the error leaves the collective call alone, and the others hang. A nonblocking
 * access that fails is completed while its other pieces still move, keeps its lock, and crashes the
 * wait, because the request has no file whose error handler could be called.
 *
 * We write the rest, and if that fails the program's call returns the error. ompio itself is told
 * only of a short count, so it goes through all its steps.
 *
 * Upstream: no report found; commit 7fc53bee8a fixes the crash after 5.0. */
#include "common/host/patch.h"
#include "io_safefile/lib/batches.h"
#include "io_safefile/lib/descriptor.h"
#include "io_safefile/lib/stock.h"

#include <errno.h>
#include <sys/resource.h>

static int class_of(int error, bool writes)
{
    switch (error) {
    case ENOSPC:
        return MPI_ERR_NO_SPACE;
    case EDQUOT:
        return MPI_ERR_QUOTA;
    case EBADF:
        return writes ? MPI_ERR_READ_ONLY : MPI_ERR_ACCESS;
    default:
        return MPI_ERR_IO;
    }
}

/* A write that starts there would raise SIGXFSZ, where stock's only fell short. */
static bool is_past_size_limit(MPI_Offset offset)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && (rlim_t)offset >= limit.rlim_cur;
}

/* Returns how many of the piece's bytes are in the file. */
static size_t write_piece(struct file *file, const hotfix_piece *piece, size_t done)
{
    while (done < piece->length) {
        MPI_Offset start = hotfix_piece_start(piece) + (MPI_Offset)done;
        hotfix_piece rest =
            piece_at((char *)piece->memory_address + done, start, piece->length - done);
        errno = EFBIG;
        ssize_t written =
            is_past_size_limit(start)
                ? 0
                : stock_batch(file, &(struct batch){.writes = true, .pieces = &rest, .count = 1});
        if (written <= 0) {
            record_failure(file, class_of(errno, true));
            break;
        }
        done += (size_t)written;
    }
    return done;
}

/* The driver does not say which of several pieces fell short, so all are written again. */
static size_t write_rest(struct file *file, const struct batch *batch)
{
    if (batch->count == 1)
        return write_piece(file, batch->pieces, batch->result > 0 ? (size_t)batch->result : 0);
    size_t written = 0;
    for (int i = 0; i < batch->count && !file->failure; i++)
        written += write_piece(file, &batch->pieces[i], 0);
    return written;
}

/* Its failure stays with ompio, or the other ranks would take the buffer for the file's data. */
static bool is_aggregators_read(const struct file *file, bool writes)
{
    return (file->traits & AGGREGATED) && !writes;
}

static ssize_t mend_batch(struct file *file, const struct call *call)
{
    const struct batch *batch = call->batch;
    bool aggregates = file->traits & AGGREGATED;
    if (is_aggregators_read(file, batch->writes))
        return pass_on(file, call);
    bool stock_tells = HOTFIX_OMPIO_RETURNS_FBTL_ERRORS && batch->result < 0 && !aggregates;
    found(file, FIX_write_refused, stock_tells ? HOTFIX_SOUND : HOTFIX_HIT, call);
    if (!repairs(file, FIX_write_refused))
        return pass_on(file, call);
    if (batch->writes)
        return (ssize_t)write_rest(file, batch);
    record_failure(file, class_of(batch->error, false));
    return 0;
}

/* ompio would never complete a request that the driver could not post. */
static ssize_t watch_posting(struct file *file, const struct call *call)
{
    ompi_request_t *request = call->batch->request;
    ssize_t result = pass_on(file, call);
    if (*hotfix_ompio_progress_of(request) || !found(file, FIX_write_refused, HOTFIX_HIT, call))
        return result;
    record_failure(file, MPI_ERR_IO);
    end_unposted(request, 0);
    if (is_aggregators_read(file, call->batch->writes))
        HOTFIX_WRITE(request->req_status.MPI_ERROR, MPI_ERR_IO);
    return OMPI_SUCCESS;
}

static void report(struct file *file, const struct transfer *transfer)
{
    ompi_request_t *request = transfer->request;
    bool is_programs = transfer->form & NONBLOCKING;
    bool fails = is_programs || is_aggregators_read(file, transfer->writes);
    HOTFIX_WRITE(request->req_status.MPI_ERROR, fails ? transfer->failure : MPI_SUCCESS);
    HOTFIX_WRITE(request->req_mpi_object.file, file->handle);
    if (!is_programs)
        record_failure(file, transfer->failure);
}

static ssize_t watch_transfer(struct file *file, const struct call *call)
{
    struct transfer *transfer = call->transfer;
    ompi_status_public_t *status = &transfer->request->req_status;
    if (!pass_on(file, call))
        return false;
    if (!transfer->failure && status->MPI_ERROR == MPI_SUCCESS &&
        (!transfer->writes || status->_ucount == transfer->bytes))
        return true;
    if (!transfer->failure && !found(file, FIX_write_refused, HOTFIX_HIT, call))
        return true;
    int error = transfer->is_posix ? hotfix_aio_take_error(transfer->request) : 0;
    if (!transfer->failure)
        transfer->failure = class_of(error, transfer->writes);
    bool is_over = !error || HOTFIX_OMPIO_DRAINS_ON_ERROR;
    if (is_over)
        report(file, transfer);
    return is_over;
}

/* Stock frees no request that has failed, and MPI_File_sync would then find it pending. */
static ssize_t free_failed_split(struct file *file, const struct call *call)
{
    ssize_t status = pass_on(file, call);
    ompi_request_t **request = &HOTFIX_OMPIO(file->ompio, f_split_coll_req);
    if (status != MPI_SUCCESS && repairs(file, FIX_write_refused) && *request &&
        *request != MPI_REQUEST_NULL)
        ompi_request_free(request);
    return status;
}

static const struct io_rule blocking = {
    .actions = ON(FAILED_BATCH), .traits = ALWAYS, .watch = mend_batch};
static const struct io_rule posting = {
    .actions = ON(READ_BATCH) | ON(WRITE_BATCH), .traits = ASYNCHRONOUS, .watch = watch_posting};
static const struct io_rule polling = {
    .actions = ON(POLL), .traits = ALWAYS, .watch = watch_transfer};
static const struct io_rule split = {
    .actions = ON(END_SPLIT), .traits = ALWAYS, .watch = free_failed_split};

const struct io_fix write_refused_fix = {
    .base = {.id = FIX_write_refused},
    .rules = RULES(&blocking, &posting, &polling, &split),
};
