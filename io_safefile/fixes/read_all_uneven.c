/* SPDX-License-Identifier: BSD-3-Clause */
/* In each cycle of 6.0's mca_fcoll_vulcan_file_read_all, every aggregator waits for its read. One
 * that has less to read than another makes no request for the last cycles, and waits for NULL.
 *
 * While such a call runs, we let that wait succeed.
 *
 * Upstream: no report found. */
#include "common/host/patch.h"
#include "io_safefile/lib/descriptor.h"

static ompi_request_wait_fn_t stock_wait;
static _Thread_local struct reading {
    struct file *file;
    const struct call *call;
} reading;

static int wait_if_made(ompi_request_t **request, ompi_status_public_t *status)
{
    if (!*request && reading.file &&
        found(reading.file, FIX_read_all_uneven, HOTFIX_HIT, reading.call))
        return OMPI_SUCCESS;
    return stock_wait(request, status);
}

/* Threads may read different files at once. */
static void count_readers(int change)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static int readers;
    pthread_mutex_lock(&mutex);
    if (readers == 0)
        stock_wait = ompi_request_functions.req_wait;
    readers += change;
    atomic_thread_fence(memory_order_release);
    HOTFIX_WRITE(ompi_request_functions.req_wait, readers ? wait_if_made : stock_wait);
    pthread_mutex_unlock(&mutex);
}

static ssize_t watch(struct file *file, const struct call *call)
{
    if (!HOTFIX_OMPIO_USES(file->ompio, f_fcoll_component, "vulcan"))
        return pass_on(file, call);
    reading = (struct reading){file, call};
    count_readers(1);
    ssize_t status = pass_on(file, call);
    count_readers(-1);
    reading.file = NULL;
    return status;
}

static const struct io_rule reads = {.actions = ON(READ), .traits = AGGREGATED, .watch = watch};

const struct io_fix read_all_uneven_fix = {
    .base = {.id = FIX_read_all_uneven},
    .rules = RULES(&reads),
};
