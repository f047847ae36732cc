/* SPDX-License-Identifier: BSD-3-Clause */
/* Every wait and test call that fails ends in ompi_errhandler_request_invoke. That frees each
 * request with an error before it calls the handler, persistent ones too. We free only the others,
 * and let stock raise the error on a copy.
 *
 * Upstream: ompi#13432; fixed by commit 1054b59773, which is in 5.0.10. */
#include "common/host/patch.h"
#include "common/host/requests.h"
#include "hook_hotfix/lib/descriptor.h"

static __typeof__(&ompi_errhandler_request_invoke) next_invoke;

static bool has_error(const ompi_request_t *request)
{
    return request->req_status.MPI_ERROR != MPI_SUCCESS;
}

static bool would_free_persistent(int count, ompi_request_t **requests)
{
    for (int i = 0; i < count; i++)
        if (has_error(requests[i]) && requests[i]->req_persistent && REQUEST_COMPLETE(requests[i]))
            return true;
    return false;
}

/* A persistent request that is still active was not completed by this call, as can happen in
 * MPI_Waitany. It keeps its error for a later one. */
static bool is_for_later(const ompi_request_t *request)
{
    return request->req_persistent && request->req_state == OMPI_REQUEST_ACTIVE;
}

static const ompi_request_t *first_failure(int count, ompi_request_t **requests)
{
    const ompi_request_t *first = NULL;
    for (int i = 0; i < count; i++)
        if (has_error(requests[i]) &&
            (!first || (is_for_later(first) && !is_for_later(requests[i]))))
            first = requests[i];
    return first;
}

static int free_nothing(ompi_request_t **request)
{
    (void)request;
    return MPI_SUCCESS;
}

static int raise_error(int count, ompi_request_t **requests, const char *call)
{
    if (!would_free_persistent(count, requests))
        return next_invoke(count, requests, call);
    if (hotfix_found(FIX_persistent_error_frees, HOTFIX_HIT))
        hotfix_describe(FIX_persistent_error_frees, HOTFIX_HIT, call,
                        "a persistent request that has failed");
    if (!count_repair(FIX_persistent_error_frees))
        return next_invoke(count, requests, call);

    ompi_request_t copy = *first_failure(count, requests), *handle = &copy;
    copy.req_free = free_nothing;
    for (int i = 0; i < count; i++) {
        if (!has_error(requests[i]) || !REQUEST_COMPLETE(requests[i]) || is_for_later(requests[i]))
            continue;
        if (requests[i]->req_persistent)
            HOTFIX_WRITE(requests[i]->req_status.MPI_ERROR, MPI_SUCCESS);
        else
            ompi_request_free(&requests[i]);
    }
    return next_invoke(1, &handle, call);
}

const struct library_fix persistent_error_frees_fix = {
    {.id = FIX_persistent_error_frees, .reads = READS_REQUESTS},
    .hooks = HOOKS({IMPORT_HOOK(ompi_errhandler_request_invoke, next_invoke, raise_error)})};
