/* SPDX-License-Identifier: BSD-3-Clause */
/* Running a plan. */
#include "coll_safebasic/lib/data.h"
#include "coll_safebasic/lib/plan.h"
#include "coll_safebasic/lib/stock.h"
#include "common/host/coll_request.h"

/* Waiting frees a request unless it failed, or is persistent. */
static void finish(struct plan *plan, struct step *step)
{
    safebasic_plan_note(plan, ompi_request_wait(&step->request, MPI_STATUS_IGNORE));
    if (step->request != MPI_REQUEST_NULL && step->action != START_STOCK)
        ompi_request_free(&step->request);
    step->request = NULL;
}

static bool await(struct plan *plan, int first, bool may_block)
{
    if (plan->awaited < first)
        plan->awaited = first;
    for (; plan->awaited < plan->position; plan->awaited++) {
        struct step *step = &plan->steps[plan->awaited];
        if (!step->request)
            continue;
        if (!may_block && !hotfix_coll_request_is_over(step->request))
            return false;
        finish(plan, step);
    }
    plan->awaited = 0;
    return true;
}

static int start_persistent(struct step *step)
{
    if (step->persistent->req_type == OMPI_REQUEST_NOOP)
        return OMPI_SUCCESS;
    step->request = step->persistent;
    return step->request->req_start(1, &step->request);
}

static int broadcast(const struct step *step)
{
    mca_coll_base_comm_coll_t *table = hotfix_comm_collectives(step->comm);
    return table->coll_bcast(step->block.address, (hotfix_count_t)step->block.count,
                             step->block.type, 0, step->comm, table->coll_bcast_module);
}

/* Once something has failed, scratch memory may hold anything, and must not reach the user. */
static int perform(struct step *step, bool failed)
{
    const struct block *block = &step->block;
    switch (step->action) {
    case SEND:
        return mca_pml.pml_isend(block->address, block->count, block->type, step->peer, step->tag,
                                 MCA_PML_BASE_SEND_STANDARD, step->comm, &step->request);
    case RECEIVE:
        return mca_pml.pml_irecv(block->address, block->count, block->type, step->peer, step->tag,
                                 step->comm, &step->request);
    case PACK:
        return safebasic_pack(*block, step->other);
    case UNPACK:
        return failed ? OMPI_SUCCESS : safebasic_unpack(step->other, *block);
    case STREAM:
        return failed ? OMPI_SUCCESS : safebasic_convert_piece(step->stream, block->count);
    case COPY:
        return failed
                   ? OMPI_SUCCESS
                   : safebasic_copy((struct block){step->other, block->count, block->type}, *block);
    case COMBINE:
        if (!failed)
            safebasic_combine(step->op, step->other, *block);
        return OMPI_SUCCESS;
    case LOCAL_BROADCAST:
        return broadcast(step);
    case CALL_STOCK:
        return safebasic_call_stock(step->call, &step->request);
    default:
        return start_persistent(step);
    }
}

static bool proceed(struct plan *plan, bool may_block)
{
    for (; plan->position < plan->step_count; plan->position++) {
        struct step *step = &plan->steps[plan->position];
        if (step->action == AWAIT) {
            if (!await(plan, step->first, may_block))
                return false;
            continue;
        }
        HOTFIX_ASSERT(may_block || step->action != LOCAL_BROADCAST);
        int status = perform(step, plan->error != OMPI_SUCCESS);
        if (status != OMPI_SUCCESS) {
            step->request = NULL;
            safebasic_plan_note(plan, status);
        }
    }
    return await(plan, 0, may_block);
}

int safebasic_plan_run(struct plan *plan)
{
    proceed(plan, true);
    return plan->error;
}

void safebasic_plan_rewind(struct plan *plan)
{
    plan->position = 0;
    plan->error = OMPI_SUCCESS;
}

bool safebasic_plan_advance(struct plan *plan)
{
    return proceed(plan, false);
}
