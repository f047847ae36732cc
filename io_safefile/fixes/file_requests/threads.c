/* SPDX-License-Identifier: BSD-3-Clause */
/* ompio keeps the requests of all files in one list with no lock. Under MPI_THREAD_MULTIPLE, one
 * thread may add or free a request while another adds one too, or walks the list to make progress.
 * Blocking collective writes make such requests as well. On 6.0, a thread that makes progress may
 * also complete another's request before that has started.
 *
 * We put one lock around the constructor, the free function and the progress function. */
#include "io_safefile/fixes/file_requests/threads.h"

#include "common/host/components.h"
#include "common/host/imports.h"
#include "common/host/patch.h"
#include "io_safefile/lib/descriptor.h"

/* The progress function may itself make and free requests. */
static pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static struct hotfix_patches patches;
static opal_construct_t stock_construct;
static ompi_request_free_fn_t stock_free;
static int (*stock_progress)(void);
static bool *stock_is_polling, is_polling;

static int progress_alone(void)
{
    if (pthread_mutex_trylock(&mutex) != 0)
        return 0;
    int completed = stock_progress();
    pthread_mutex_unlock(&mutex);
    return completed;
}

static int free_alone(ompi_request_t **request)
{
    pthread_mutex_lock(&mutex);
    int status = stock_free(request);
    pthread_mutex_unlock(&mutex);
    return status;
}

/* Like stock, it starts to poll with the first request. */
static void construct_alone(opal_object_t *object)
{
    ompi_request_t *request = (ompi_request_t *)object;
    pthread_mutex_lock(&mutex);
    stock_construct(object);
    hotfix_ompio_keep_pending(request);
    stock_free = request->req_free;
    HOTFIX_WRITE(request->req_free, free_alone);
    if (!is_polling) {
        is_polling = true;
        HOTFIX_WRITE(*stock_is_polling, true);
        opal_progress_register(progress_alone);
    }
    pthread_mutex_unlock(&mutex);
}

/* No request has been made yet, so the class has not read its constructor. */
const char *lock_request_list(void)
{
    const mca_base_component_t *component =
        hotfix_loaded_component(&ompi_io_base_framework, "ompio");
    if (!component || !opal_using_threads() || !hotfix_is_on(FIX_file_requests))
        return NULL;
    const void *ompio = (const void *)component->mca_open_component;
    opal_class_t *class = hotfix_function_beside(ompio, "mca_ompio_request_t_class");
    stock_progress = hotfix_function_beside(ompio, "mca_common_ompio_progress");
    stock_is_polling = hotfix_function_beside(ompio, "mca_common_ompio_progress_is_registered");
    if (!class || !stock_progress || !stock_is_polling)
        return "this ompio keeps its requests in another way";
    return HOTFIX_REPLACE(&patches, class->cls_construct, stock_construct, construct_alone)
               ? NULL
               : "memory was short";
}

void unlock_request_list(void)
{
    if (is_polling) {
        opal_progress_unregister(progress_alone);
        HOTFIX_WRITE(*stock_is_polling, false);
    }
    is_polling = false;
    hotfix_undo(&patches);
}
