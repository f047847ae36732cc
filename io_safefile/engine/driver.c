/* SPDX-License-Identifier: BSD-3-Clause */
#include "io_safefile/engine/driver.h"

#include "common/findings.h"
#include "common/host/patch.h"
#include "io_safefile/lib/batches.h"

#include <errno.h>

RARELY_CALLED static ssize_t judge(struct file *file, bool writes, ssize_t result)
{
    struct batch batch = current_batch(file->ompio, writes, NULL);
    batch.result = result;
    batch.error = errno;
    return judge_batch(file, &batch);
}

__attribute__((noinline)) static ssize_t apply_rules(struct file *file, bool writes)
{
    struct batch batch = current_batch(file->ompio, writes, NULL);
    return pass_batch(file, NULL, &batch);
}

static ssize_t safefile_preadv(ompio_file_t *ompio)
{
    struct file *file = file_of_ompio(ompio);
    if (HOTFIX_OMPIO(ompio, f_num_of_io_entries) != 1 ||
        (file->traits & file->triggers[READ_BATCH]))
        return apply_rules(file, false);
    ssize_t result = file->stock_driver->fbtl_preadv(ompio);
    return result >= 0 ? result : judge(file, false, result);
}

static ssize_t safefile_pwritev(ompio_file_t *ompio)
{
    struct file *file = file_of_ompio(ompio);
    if (HOTFIX_OMPIO(ompio, f_num_of_io_entries) != 1 ||
        (file->traits & file->triggers[WRITE_BATCH]))
        return apply_rules(file, true);
    size_t length = HOTFIX_OMPIO(ompio, f_io_array)->length;
    ssize_t result = file->stock_driver->fbtl_pwritev(ompio);
    return (size_t)result == length ? result : judge(file, true, result);
}

/* Several threads may poll at once, and only one may report the end. */
static bool safefile_progress(mca_ompio_request_t *request)
{
    struct transfer *transfer = request->req_ompi.req_complete_cb_data;
    if (atomic_flag_test_and_set(&transfer->is_polled))
        return false;
    if (!pass_on(transfer->file, &(struct call){.action = POLL, .transfer = transfer})) {
        atomic_flag_clear(&transfer->is_polled);
        return false;
    }
    transfer->is_over = true;
    transfer->file->moving--;
    return true;
}

static int safefile_request_free(ompi_request_t **request)
{
    struct transfer *transfer = (*request)->req_complete_cb_data;
    struct file *file = transfer->file;
    int status = (int)pass_on(
        file, &(struct call){.action = FREE_REQUEST, .request = request, .transfer = transfer});
    if (!transfer->is_over)
        file->moving--;
    if (transfer->type)
        OBJ_RELEASE(transfer->type);
    free(transfer);
    file_release(file);
    return status;
}

static void follow(struct file *file, const struct batch *batch, ompi_request_t *request,
                   struct transfer *transfer)
{
    *transfer = (struct transfer){
        .file = file,
        .request = request,
        .stock_progress = *hotfix_ompio_progress_of(batch->request),
        .stock_free = request->req_free,
        .writes = batch->writes,
        .is_posix = file->is_posix && !is_unposted(batch->request),
        .form = file->form,
        .bytes = bytes_of_batch(batch),
    };
    if (file->form & NONBLOCKING) {
        transfer->failure = take_failure(file);
        transfer->type = file->type;
        transfer->attachment = file->attachment;
        file->attachment = NULL;
    }
    if (transfer->type)
        OBJ_RETAIN(transfer->type);
    file->references++;
    file->moving++;
    HOTFIX_WRITE(request->req_complete_cb_data, transfer);
    HOTFIX_WRITE(request->req_free, safefile_request_free);
}

static bool is_not_posted_yet(mca_ompio_request_t *request)
{
    (void)request;
    return false;
}

/* Another thread may poll the request as soon as the driver has posted it. So the driver gets a
 * copy, and the request itself is filled in when all is ready. */
static ssize_t start_transfer(ompio_file_t *ompio, bool writes, ompi_request_t *request)
{
    struct file *file = file_of_ompio(ompio);
    size_t size = ((opal_object_t *)request)->obj_class->cls_sizeof;
    _Alignas(max_align_t) char copy[size];
    HOTFIX_WRITE(request->req_status.MPI_ERROR, MPI_SUCCESS);
    HOTFIX_WRITE(request->req_status._ucount, 0);
    struct batch batch = current_batch(ompio, writes, memcpy(copy, request, size));
    HOTFIX_WRITE(*hotfix_ompio_progress_of(request), is_not_posted_yet);
    struct transfer *transfer = malloc(sizeof *transfer);
    ssize_t result = pass_batch(file, NULL, &batch);
    mca_fbtl_base_module_progress_fn_t progress = *hotfix_ompio_progress_of(batch.request);
    hotfix_ompio_adopt_posting(request, batch.request);
    if (transfer && progress) {
        follow(file, &batch, request, transfer);
        progress = safefile_progress;
    } else {
        free(transfer);
    }
    atomic_thread_fence(memory_order_release);
    HOTFIX_WRITE(*hotfix_ompio_progress_of(request), progress);
    return result;
}

static ssize_t safefile_ipreadv(ompio_file_t *ompio, ompi_request_t *request)
{
    return start_transfer(ompio, false, request);
}

static ssize_t safefile_ipwritev(ompio_file_t *ompio, ompi_request_t *request)
{
    return start_transfer(ompio, true, request);
}

void replace_driver(struct file *file)
{
    file->stock_driver = HOTFIX_OMPIO(file->ompio, f_fbtl);
    file->driver = *file->stock_driver;
    file->driver.fbtl_preadv = safefile_preadv;
    file->driver.fbtl_pwritev = safefile_pwritev;
    if (file->driver.fbtl_ipreadv)
        file->driver.fbtl_ipreadv = safefile_ipreadv;
    if (file->driver.fbtl_ipwritev)
        file->driver.fbtl_ipwritev = safefile_ipwritev;
    HOTFIX_WRITE(HOTFIX_OMPIO(file->ompio, f_fbtl), &file->driver);
}
