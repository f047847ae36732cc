/* SPDX-License-Identifier: BSD-3-Clause */
/* Writing a plan. */
#include "coll_safebasic/lib/plan.h"

#include "coll_safebasic/lib/data.h"
#include "coll_safebasic/lib/handles.h"
#include "coll_safebasic/lib/stock.h"
#include "common/host/comm_references.h"

#include <stdlib.h>

enum {
    FIRST_CAPACITY = 8
};

/* An array's capacity is the power of two that its length implies. */
static void *with_room(struct plan *plan, void *array, int length, size_t item_size)
{
    bool full = length == 0 || (length >= FIRST_CAPACITY && (length & (length - 1)) == 0);
    if (!full)
        return array;
    void *larger = realloc(array, (length ? 2 * (size_t)length : FIRST_CAPACITY) * item_size);
    if (!larger)
        plan->error = MPI_ERR_NO_MEM;
    return larger;
}

static void let_go(struct holding holding)
{
    free(holding.memory);
    if (holding.users)
        release_users_handle(holding.object);
    else if (holding.object)
        OBJ_RELEASE(holding.object);
}

static bool hold(struct plan *plan, struct holding holding)
{
    struct holding *holdings = NULL;
    if (holding.memory || holding.object)
        holdings = with_room(plan, plan->holdings, plan->holding_count, sizeof holding);
    if (!holdings) {
        plan->error = MPI_ERR_NO_MEM;
        let_go(holding);
        return false;
    }
    plan->holdings = holdings;
    holdings[plan->holding_count++] = holding;
    return true;
}

void *safebasic_plan_allocate(struct plan *plan, size_t bytes)
{
    void *memory = malloc(bytes ? bytes : 1);
    return hold(plan, (struct holding){.memory = memory}) ? memory : NULL;
}

struct block safebasic_plan_scratch(struct plan *plan, size_t count, ompi_datatype_t *type)
{
    /* A user's operation may assume C's alignment, and may write a structure's padding. */
    const ptrdiff_t slack = _Alignof(max_align_t);
    ptrdiff_t stretch = count ? (ptrdiff_t)(count - 1) * extent_of(type) : 0;
    ptrdiff_t low = lowest_offset(type, count) & -slack;
    ptrdiff_t high = type->super.true_ub + (stretch > 0 ? stretch : 0) + slack;
    char *memory = safebasic_plan_allocate(plan, type->super.size ? (size_t)(high - low) : 0);
    return (struct block){(char *)((uintptr_t)memory - (uintptr_t)low), count, type};
}

void safebasic_plan_adopt(struct plan *plan, void *object)
{
    hold(plan, (struct holding){.object = object});
}

void safebasic_plan_hold_handle(struct plan *plan, void *handle)
{
    OBJ_RETAIN(handle);
    hold(plan, (struct holding){.object = handle, .users = true});
}

void safebasic_plan_hold_comm(struct plan *plan, ompi_communicator_t *comm)
{
    if (OMPI_COMM_IS_INTRINSIC(comm))
        return;
    hotfix_comm_retain(comm);
    hold(plan, (struct holding){.object = (opal_object_t *)comm, .users = true});
}

void safebasic_plan_free(struct plan *plan)
{
    for (int i = 0; i < plan->step_count; i++)
        if (plan->steps[i].action == START_STOCK && plan->steps[i].persistent)
            ompi_request_free(&plan->steps[i].persistent);
    for (int i = plan->holding_count - 1; i >= 0; i--)
        let_go(plan->holdings[i]);
    free(plan->steps);
    free(plan->holdings);
    *plan = (struct plan){0};
}

static inline void add(struct plan *plan, struct step step)
{
    struct step *steps = with_room(plan, plan->steps, plan->step_count, sizeof step);
    if (!steps)
        return;
    plan->steps = steps;
    steps[plan->step_count++] = step;
}

void safebasic_plan_send(struct plan *plan, struct block block, int peer, int tag,
                         ompi_communicator_t *comm)
{
    add(plan, (struct step){SEND, .block = block, .peer = peer, .tag = tag, .comm = comm});
}

void safebasic_plan_receive(struct plan *plan, struct block block, int peer, int tag,
                            ompi_communicator_t *comm)
{
    add(plan, (struct step){RECEIVE, .block = block, .peer = peer, .tag = tag, .comm = comm});
}

void safebasic_plan_await(struct plan *plan, int first)
{
    add(plan, (struct step){AWAIT, .first = first});
}

void safebasic_plan_await_last(struct plan *plan)
{
    safebasic_plan_await(plan, plan->step_count - 1);
}

void safebasic_plan_pack(struct plan *plan, struct block from, char *packed)
{
    add(plan, (struct step){PACK, .block = from, .other = packed});
}

void safebasic_plan_unpack(struct plan *plan, const char *packed, struct block to)
{
    add(plan, (struct step){UNPACK, .block = to, .other = (char *)packed});
}

void safebasic_plan_stream(struct plan *plan, struct stream *stream, size_t offset)
{
    add(plan, (struct step){STREAM, .block.count = offset, .stream = stream});
}

void safebasic_plan_copy(struct plan *plan, const char *from, struct block to)
{
    add(plan, (struct step){COPY, .block = to, .other = (char *)from});
}

void safebasic_plan_combine(struct plan *plan, ompi_op_t *op, const char *left, struct block right)
{
    add(plan, (struct step){COMBINE, .block = right, .op = op, .other = (char *)left});
}

void safebasic_plan_broadcast(struct plan *plan, struct block block, ompi_communicator_t *comm)
{
    add(plan, (struct step){LOCAL_BROADCAST, .block = block, .comm = comm});
}

static bool awaits_anything(const struct plan *plan)
{
    for (int i = 0; i < plan->step_count; i++)
        if (plan->steps[i].action == AWAIT)
            return true;
    return false;
}

void safebasic_plan_stock(struct plan *plan, const struct call *call)
{
    HOTFIX_ASSERT(call->form != NONBLOCKING || !awaits_anything(plan));
    if (call->form != PERSISTENT) {
        add(plan, (struct step){CALL_STOCK, .call = call});
        return;
    }
    add(plan, (struct step){START_STOCK, .persistent = NULL});
    if (plan->error)
        return;
    ompi_request_t *request;
    plan->error = safebasic_call_stock(call, &request);
    if (!plan->error)
        plan->steps[plan->step_count - 1].persistent = request;
}

struct block safebasic_plan_fold(struct plan *plan, const struct call *call, struct block areas[2],
                                 size_t count, int tag)
{
    int peers = call->module->peers;
    HOTFIX_ASSERT(!areas[0].type || count <= areas[0].count);
    for (int peer = 0; peer < peers; peer++) {
        struct block *next = &areas[peer % 2];
        if (!next->type)
            *next = safebasic_plan_scratch(plan, count, call->receive.type);
        next->count = count;
        safebasic_plan_receive(plan, *next, peer, tag, call->comm);
        safebasic_plan_await_last(plan);
        if (peer > 0)
            safebasic_plan_combine(plan, call->op, areas[(peer - 1) % 2].address, *next);
    }
    return areas[(peers - 1) % 2];
}
