/* SPDX-License-Identifier: BSD-3-Clause */
#include "hook_hotfix/lib/lost_errors.h"

#include "common/findings.h"
#include "common/host/patch.h"
#include "common/host/requests.h"

static ompi_request_fns_t next;
static struct hotfix_patches patches;
static bool is_watching;

static bool has_error(const ompi_request_t *request)
{
    return OPAL_UNLIKELY(request->req_status.MPI_ERROR != MPI_SUCCESS);
}

static bool any_has_error(size_t count, ompi_request_t **requests)
{
    for (size_t i = 0; i < count; i++)
        if (has_error(requests[i]))
            return true;
    return false;
}

static enum hotfix_id fix_for(const ompi_request_t *request)
{
    if (request->req_persistent)
        return FIX_persistent_error_lost;
    return request->super.super.super.obj_class == &ompi_comm_request_t_class
               ? FIX_isendrecv_truncation
               : FIX_waitall_error_lost;
}

/* Returns whether to repair it. A request with a negative tag is a part of a collective. Stock does
 * report what a generalized request's query function returns, and its status may hold anything. */
RARELY_CALLED static bool meet_lost_error(const ompi_request_t *request)
{
    enum hotfix_id fix = fix_for(request);
    if (!hotfix_is_wanted(fix) || request->req_type == OMPI_REQUEST_GEN ||
        (request->req_type == OMPI_REQUEST_PML && request->req_status.MPI_TAG < MPI_ANY_TAG))
        return false;
    RECORD_FINDING(fix, HOTFIX_HIT, "a request that has failed");
    return count_repair(fix);
}

/* An inactive request keeps the error of its last round, which must not be reported again. Returns
 * false if one has to stay. */
RARELY_CALLED static bool forget_old_errors(size_t count, ompi_request_t **requests)
{
    for (size_t i = 0; i < count; i++)
        if (has_error(requests[i]) && requests[i]->req_state == OMPI_REQUEST_INACTIVE) {
            if (hotfix_is_observed(FIX_persistent_error_lost))
                return false;
            HOTFIX_WRITE(requests[i]->req_status.MPI_ERROR, MPI_SUCCESS);
        }
    return true;
}

RARELY_CALLED static bool repairs_a_failure(size_t count, ompi_request_t **requests)
{
    for (size_t i = 0; i < count; i++)
        if (has_error(requests[i]) && REQUEST_COMPLETE(requests[i]) && meet_lost_error(requests[i]))
            return true;
    return false;
}

/* For requests that stock has completed without a complaint. */
static int look_again(size_t count, ompi_request_t **requests)
{
    return any_has_error(count, requests) && repairs_a_failure(count, requests) ? MPI_ERR_IN_STATUS
                                                                                : MPI_SUCCESS;
}

/* Once a request has failed, MPI_Waitall may leave the others pending. */
RARELY_CALLED static int complete_those_that_ended(size_t count, ompi_request_t **requests,
                                                   ompi_status_public_t *statuses)
{
    for (size_t i = 0; i < count; i++) {
        ompi_status_public_t *status = statuses == MPI_STATUSES_IGNORE ? statuses : &statuses[i];
        int has_ended, error = ompi_request_test(&requests[i], &has_ended, status);
        if (status != MPI_STATUS_IGNORE)
            status->MPI_ERROR = has_ended ? error : MPI_ERR_PENDING;
    }
    return MPI_ERR_IN_STATUS;
}

static int wait_all(size_t count, ompi_request_t **requests, ompi_status_public_t *statuses)
{
    if (any_has_error(count, requests)) {
        if (!forget_old_errors(count, requests))
            return next.req_wait_all(count, requests, statuses);
        if (HOTFIX_WAITALL_HANGS_ON_FAILURE && opal_using_threads() &&
            repairs_a_failure(count, requests))
            return complete_those_that_ended(count, requests, statuses);
    }
    int status = next.req_wait_all(count, requests, statuses);
    return status == MPI_SUCCESS ? look_again(count, requests) : status;
}

static int test_all(size_t count, ompi_request_t **requests, int *completed,
                    ompi_status_public_t *statuses)
{
    if (any_has_error(count, requests) && !forget_old_errors(count, requests))
        return next.req_test_all(count, requests, completed, statuses);
    int status = next.req_test_all(count, requests, completed, statuses);
    return status == MPI_SUCCESS && *completed ? look_again(count, requests) : status;
}

static int test_any(size_t count, ompi_request_t **requests, int *index, int *completed,
                    ompi_status_public_t *result)
{
    int status = next.req_test_any(count, requests, index, completed, result);
    if (status != MPI_SUCCESS || *index == MPI_UNDEFINED)
        return status;
    const ompi_request_t *request = requests[*index];
    return has_error(request) && meet_lost_error(request) ? request->req_status.MPI_ERROR
                                                          : MPI_SUCCESS;
}

RARELY_CALLED static bool begin_watching(void)
{
    ompi_request_fns_t *table = &ompi_request_functions;
    bool is_done = HOTFIX_REPLACE(&patches, table->req_wait_all, next.req_wait_all, wait_all) &&
                   HOTFIX_REPLACE(&patches, table->req_test_all, next.req_test_all, test_all) &&
                   HOTFIX_REPLACE(&patches, table->req_test_any, next.req_test_any, test_any);
    __atomic_store_n(&is_watching, is_done, __ATOMIC_RELEASE);
    return is_done;
}

bool watch_for_lost_errors(enum hotfix_id fix)
{
    return __atomic_load_n(&is_watching, __ATOMIC_ACQUIRE) || !hotfix_is_wanted(fix) ||
           begin_watching();
}

void stop_watching_for_lost_errors(void)
{
    hotfix_undo(&patches);
    is_watching = false;
}
