/* SPDX-License-Identifier: BSD-3-Clause */
/* The ten operations of a window's table. On shared memory stock takes a few nanoseconds for one,
 * so each tests the window's triggers inline, and goes straight to stock if none is set. */
#include "osc_ucxfix/engine/entries.h"

#include "common/host/patch.h"
#include "osc_ucxfix/lib/traits.h"

#define LOCAL(buffer) (void *)(buffer).address, (buffer).count, (buffer).type
#define REMOTE(call) (call)->rank, (call)->target.address, (call)->target.count, (call)->target.type

INLINED int call_with_request(const ompi_osc_base_module_t *table, const struct operation *call,
                              ompi_win_t *win)
{
    switch (call->kind) {
    case PUT:
        return table->osc_rput(LOCAL(call->origin), REMOTE(call), win, call->request);
    case GET:
        return table->osc_rget(LOCAL(call->result), REMOTE(call), win, call->request);
    case ACCUMULATE:
        return table->osc_raccumulate(LOCAL(call->origin), REMOTE(call), call->op, win,
                                      call->request);
    default:
        return table->osc_rget_accumulate(LOCAL(call->origin), LOCAL(call->result), REMOTE(call),
                                          call->op, win, call->request);
    }
}

INLINED int make_call(const ompi_osc_base_module_t *table, const struct operation *call,
                      ompi_win_t *win)
{
    if (call->request)
        return call_with_request(table, call, win);
    void *origin = (void *)call->origin.address, *result = (void *)call->result.address;
    switch (call->kind) {
    case PUT:
        return table->osc_put(LOCAL(call->origin), REMOTE(call), win);
    case GET:
        return table->osc_get(LOCAL(call->result), REMOTE(call), win);
    case ACCUMULATE:
        return table->osc_accumulate(LOCAL(call->origin), REMOTE(call), call->op, win);
    case GET_ACCUMULATE:
        return table->osc_get_accumulate(LOCAL(call->origin), LOCAL(call->result), REMOTE(call),
                                         call->op, win);
    case FETCH_AND_OP:
        return table->osc_fetch_and_op(origin, result, call->target.type, call->rank,
                                       call->target.address, call->op, win);
    default:
        return table->osc_compare_and_swap(origin, call->compare, result, call->target.type,
                                           call->rank, call->target.address, win);
    }
}

int operation_call(const ompi_osc_base_module_t *table, const struct operation *operation,
                   ompi_win_t *win)
{
    return make_call(table, operation, win);
}

INLINED int perform(ompi_win_t *win, enum operation_kind kind, int rank, struct buffer origin,
                    struct buffer target, struct buffer result, ompi_op_t *op, const void *compare,
                    ompi_request_t **request)
{
    struct window *window = window_of(win);
    if (op == MPI_NO_OP)
        origin = (struct buffer){0, 0, target.type};
    /* Its address goes nowhere, so the compiler leaves it in the registers. */
    struct operation operation = {kind,    rank,    origin, target, result, op,
                                  compare, request, 0,      0,      NULL};
    unsigned triggers = window->triggers[call_of(&operation)][op_type_of(&operation)];
    /* To compare sizes here would cost every put and get some registers. */
    unsigned traits = is_transfer(&operation) ? 0 : traits_among(triggers, window, &operation);
    if (is_transfer(&operation) ? !(triggers & UNCONDITIONAL) && is_alike(&operation) : !traits)
        return make_call(&window->stock, &operation, win);
    return window->perform(window, &(struct operation){kind, rank, origin, target, result, op,
                                                       compare, request, 0, traits, NULL});
}

static inline struct buffer local(const void *address, hotfix_count_t count, ompi_datatype_t *type)
{
    return (struct buffer){(intptr_t)address, count, type};
}

#define UNUSED local(NULL, 0, MPI_BYTE)

INLINED int rput(const void *origin, hotfix_count_t count, ompi_datatype_t *type, int rank,
                 ptrdiff_t at, hotfix_count_t target_count, ompi_datatype_t *target_type,
                 ompi_win_t *win, ompi_request_t **request)
{
    return perform(win, PUT, rank, local(origin, count, type),
                   (struct buffer){at, target_count, target_type}, UNUSED, NULL, NULL, request);
}

static int put(const void *origin, hotfix_count_t count, ompi_datatype_t *type, int rank,
               ptrdiff_t at, hotfix_count_t target_count, ompi_datatype_t *target_type,
               ompi_win_t *win)
{
    return rput(origin, count, type, rank, at, target_count, target_type, win, NULL);
}

INLINED int rget(void *result, hotfix_count_t count, ompi_datatype_t *type, int rank, ptrdiff_t at,
                 hotfix_count_t target_count, ompi_datatype_t *target_type, ompi_win_t *win,
                 ompi_request_t **request)
{
    return perform(win, GET, rank, UNUSED, (struct buffer){at, target_count, target_type},
                   local(result, count, type), NULL, NULL, request);
}

static int get(void *result, hotfix_count_t count, ompi_datatype_t *type, int rank, ptrdiff_t at,
               hotfix_count_t target_count, ompi_datatype_t *target_type, ompi_win_t *win)
{
    return rget(result, count, type, rank, at, target_count, target_type, win, NULL);
}

INLINED int raccumulate(const void *origin, hotfix_count_t count, ompi_datatype_t *type, int rank,
                        ptrdiff_t at, hotfix_count_t target_count, ompi_datatype_t *target_type,
                        ompi_op_t *op, ompi_win_t *win, ompi_request_t **request)
{
    return perform(win, ACCUMULATE, rank, local(origin, count, type),
                   (struct buffer){at, target_count, target_type}, UNUSED, op, NULL, request);
}

static int accumulate(const void *origin, hotfix_count_t count, ompi_datatype_t *type, int rank,
                      ptrdiff_t at, hotfix_count_t target_count, ompi_datatype_t *target_type,
                      ompi_op_t *op, ompi_win_t *win)
{
    return raccumulate(origin, count, type, rank, at, target_count, target_type, op, win, NULL);
}

INLINED int rget_accumulate(const void *origin, hotfix_count_t count, ompi_datatype_t *type,
                            void *result, hotfix_count_t result_count, ompi_datatype_t *result_type,
                            int rank, ptrdiff_t at, hotfix_count_t target_count,
                            ompi_datatype_t *target_type, ompi_op_t *op, ompi_win_t *win,
                            ompi_request_t **request)
{
    return perform(win, GET_ACCUMULATE, rank, local(origin, count, type),
                   (struct buffer){at, target_count, target_type},
                   local(result, result_count, result_type), op, NULL, request);
}

static int get_accumulate(const void *origin, hotfix_count_t count, ompi_datatype_t *type,
                          void *result, hotfix_count_t result_count, ompi_datatype_t *result_type,
                          int rank, ptrdiff_t at, hotfix_count_t target_count,
                          ompi_datatype_t *target_type, ompi_op_t *op, ompi_win_t *win)
{
    return rget_accumulate(origin, count, type, result, result_count, result_type, rank, at,
                           target_count, target_type, op, win, NULL);
}

static int fetch_and_op(const void *origin, void *result, ompi_datatype_t *type, int rank,
                        ptrdiff_t at, ompi_op_t *op, ompi_win_t *win)
{
    return perform(win, FETCH_AND_OP, rank, local(origin, 1, type), (struct buffer){at, 1, type},
                   local(result, 1, type), op, NULL, NULL);
}

static int compare_and_swap(const void *origin, const void *compare, void *result,
                            ompi_datatype_t *type, int rank, ptrdiff_t at, ompi_win_t *win)
{
    return perform(win, COMPARE_AND_SWAP, rank, local(origin, 1, type),
                   (struct buffer){at, 1, type}, local(result, 1, type), NULL, compare, NULL);
}

void operation_take_over(ompi_osc_base_module_t *table)
{
    HOTFIX_WRITE(table->osc_put, put);
    HOTFIX_WRITE(table->osc_rput, rput);
    HOTFIX_WRITE(table->osc_get, get);
    HOTFIX_WRITE(table->osc_rget, rget);
    HOTFIX_WRITE(table->osc_accumulate, accumulate);
    HOTFIX_WRITE(table->osc_raccumulate, raccumulate);
    HOTFIX_WRITE(table->osc_get_accumulate, get_accumulate);
    HOTFIX_WRITE(table->osc_rget_accumulate, rget_accumulate);
    HOTFIX_WRITE(table->osc_fetch_and_op, fetch_and_op);
    HOTFIX_WRITE(table->osc_compare_and_swap, compare_and_swap);
}
