/* SPDX-License-Identifier: BSD-3-Clause */
/* A plan as a nonblocking or persistent request, advanced by Open MPI's progress engine. */
#include "coll_safebasic/lib/handles.h"
#include "coll_safebasic/lib/plan.h"
#include "common/host/coll_request.h"

#include <stdatomic.h>

typedef struct planned_request {
    hotfix_coll_request_t base;
    struct plan plan;
    struct planned_request *next;
} planned_request_t;

static OBJ_CLASS_INSTANCE(planned_request_t, ompi_coll_base_nbc_request_t, NULL, NULL);

/* Any thread pushes a request that it has started onto `arrivals`. Only the thread that has set
 * `progressing` touches `active`, which also keeps a step that calls the engine from re-entering.
 */
static planned_request_t *_Atomic arrivals;
static planned_request_t *active, **end_of_active = &active;
static atomic_int unfinished;
static atomic_bool progressing, registered;

static void complete(planned_request_t *planned)
{
    planned->base.request.req_status.MPI_ERROR = planned->plan.error;
    ompi_request_complete(&planned->base.request, true);
}

static void admit_arrivals(void)
{
    if (!atomic_load_explicit(&arrivals, memory_order_relaxed))
        return;
    *end_of_active = atomic_exchange(&arrivals, NULL);
    while (*end_of_active)
        end_of_active = &(*end_of_active)->next;
}

static int progress(void)
{
    if (atomic_load_explicit(&unfinished, memory_order_relaxed) == 0 ||
        atomic_exchange(&progressing, true))
        return 0;
    admit_arrivals();
    int completed = 0;
    planned_request_t **link = &active;
    while (*link) {
        planned_request_t *planned = *link;
        if (!safebasic_plan_advance(&planned->plan)) {
            link = &planned->next;
            continue;
        }
        *link = planned->next;
        unfinished--;
        completed++;
        complete(planned);
    }
    end_of_active = link;
    atomic_store_explicit(&progressing, false, memory_order_release);
    return completed;
}

void safebasic_stop_progress(void)
{
    if (atomic_exchange(&registered, false))
        opal_progress_unregister(progress);
}

static void start_one(planned_request_t *planned)
{
    ompi_request_t *request = &planned->base.request;
    request->req_status = ompi_status_empty;
    request->req_complete = REQUEST_PENDING;
    request->req_state = OMPI_REQUEST_ACTIVE;
    safebasic_plan_rewind(&planned->plan);
    if (safebasic_plan_advance(&planned->plan)) {
        complete(planned);
        return;
    }
    if (!registered && !atomic_exchange(&registered, true))
        opal_progress_register(progress);
    unfinished++;
    planned->next = arrivals;
    while (!atomic_compare_exchange_weak(&arrivals, &planned->next, planned)) {
    }
}

static int start(size_t count, ompi_request_t **requests)
{
    for (size_t i = 0; i < count; i++)
        start_one((planned_request_t *)requests[i]);
    return OMPI_SUCCESS;
}

/* MPI lets a collective be neither cancelled, nor freed while it is active. */
static int refuse_to_cancel(ompi_request_t *request, int flag)
{
    (void)request, (void)flag;
    return MPI_ERR_REQUEST;
}

static int free_request(ompi_request_t **handle)
{
    ompi_request_t *request = *handle;
    if (!REQUEST_COMPLETE(request))
        return MPI_ERR_REQUEST;
    spare_comm_of_failed(request);
    safebasic_plan_free(&((planned_request_t *)request)->plan);
    OMPI_REQUEST_FINI(request);
    OBJ_RELEASE(request);
    *handle = MPI_REQUEST_NULL;
    return OMPI_SUCCESS;
}

int safebasic_plan_submit(struct plan *plan, const struct call *call)
{
    if (plan->step_count == 0 && call->form == NONBLOCKING) {
        *call->request = &ompi_request_empty;
        return OMPI_SUCCESS;
    }
    safebasic_plan_hold_comm(plan, call->comm);
    planned_request_t *planned = plan->error ? NULL : OBJ_NEW(planned_request_t);
    if (!planned)
        return MPI_ERR_NO_MEM;
    planned->plan = *plan;
    *plan = (struct plan){0};

    ompi_request_t *request = &planned->base.request;
    OMPI_REQUEST_INIT(request, call->form == PERSISTENT);
    request->req_status = ompi_status_empty;
    hotfix_coll_request_belongs_to(request, call->comm);
    request->req_start = start;
    request->req_cancel = refuse_to_cancel;
    request->req_free = free_request;
    *call->request = request;
    if (call->form == NONBLOCKING)
        start_one(planned);
    return OMPI_SUCCESS;
}
