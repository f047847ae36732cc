/* Hints that change what a valid program gets:
 * - with no_locks, osc/ucx before 5.0.8 accumulates through a table of locks that it never built;
 * - with acc_single_intrinsic, osc/ucx aborts when a request-based accumulate completes, and takes
 *   the lock for an accumulate but not for a fetch-and-op on the same element;
 * - with blocking_fence, osc/sm sleeps in a fence while a peer waits for it to receive.
 *
 * osc/rdma also takes MPI's default hint as leave to compare and swap without the accumulate lock,
 * so that other atomics on the same element undo the swap. */
#include "common/host/osc_host.h"
#include "common/host/osc_ops.h"
#include "osc_ucxfix/fixes.h"

/* In 4.1 `new->info` is the program's own object, which must stay as it is. */
static void turn_off(struct creation *new, const char *key)
{
    new->info = new->win->super.s_info;
    opal_info_set(new->info, key, "false");
}

static bool is_given(opal_info_t *info, const char *key, bool *value)
{
    int given = 0;
    if (info)
        opal_info_get_bool(info, (char *)key, value, &given);
    return given;
}

/* A hint that is not given has the value of the MCA parameter of that name. */
static bool is_on(opal_info_t *info, const char *component, const char *key)
{
    bool value = false;
    if (is_given(info, key, &value))
        return value;
    const bool *parameter = host_osc_parameter(component, key, NULL);
    return parameter && *parameter;
}

static bool no_locks_crashes(const struct window *window)
{
    return !HOST_IS_4_1 && window->component == STOCK_UCX && hotfix->release.patch < 8 &&
           window_has(window, FIX_rma_hints);
}

/* A program that gives accumulate_ops itself promises not to mix operations. But our stand-in for
 * a local swap relies on the lock. */
static bool swaps_need_lock(const struct window *window, const struct creation *new)
{
    return window_has(window, FIX_rdma_swap_local) ||
           (window_has(window, FIX_rdma_swap_lock) &&
            !is_given(new->info, "accumulate_ops", &(bool){false}));
}

static void keep_swaps_locked(struct creation *new)
{
    new->win->w_acc_ops = OMPI_WIN_ACCUMULATE_OPS_SAME_OP + 1;
    if (is_on(new->info, "rdma", "acc_single_intrinsic"))
        turn_off(new, "acc_single_intrinsic");
}

void prepare_hints(struct window *window, struct creation *new)
{
    if (window->component == STOCK_RDMA && swaps_need_lock(window, new))
        keep_swaps_locked(new);
    window->single_intrinsic = !HOST_IS_4_1 && window->component == STOCK_UCX &&
                               is_on(new->info, "ucx", "acc_single_intrinsic");
    if (no_locks_crashes(window) && is_on(new->info, "ucx", "no_locks")) {
        hotfix_count(FIX_rma_hints);
        turn_off(new, "no_locks");
    }
    if (window->component == STOCK_SM && window_has(window, FIX_rma_hints) &&
        is_on(new->info, "sm", "blocking_fence")) {
        hotfix_count(FIX_rma_hints);
        turn_off(new, "blocking_fence");
    }
}

void mend_hints(struct window *window)
{
    if (no_locks_crashes(window))
        host_pin_hint_to_false(window->win, "no_locks");
}

static bool is_single_atomic(const struct operation *operation)
{
    const ompi_op_t *op = operation->op;
    const struct buffer *target = &operation->target;
    return (op == MPI_SUM || op == MPI_REPLACE || op == MPI_NO_OP) && target->count == 1 &&
           ompi_datatype_is_predefined(target->type) && target->type->super.size <= 8 &&
           (op == MPI_NO_OP || operation->origin.type == target->type) &&
           (operation->kind == ACCUMULATE || operation->result.type == target->type);
}

int repair_hinted(struct window *window, const struct operation *operation)
{
    if (!window->single_intrinsic || !operation->op || operation->kind == FETCH_AND_OP ||
        !window_has(window, FIX_rma_hints))
        return repair_reach(window, operation);
    hotfix_count(FIX_rma_hints);
    struct operation single = *operation;
    _Alignas(uint64_t) char operand[sizeof(uint64_t)];
    if (is_single_atomic(operation)) {
        /* A fetch-and-op reads its operand with the CPU, where a replacement might not have. */
        if (single.op == MPI_REPLACE && !window->computes_later &&
            copy_bytes(operand, (void *)single.origin.address, single.origin.type->super.size) ==
                MPI_SUCCESS)
            single.origin.address = (intptr_t)operand;
        static uint64_t unwanted;
        if (single.kind == ACCUMULATE)
            single.result.address = (intptr_t)&unwanted;
        single.kind = FETCH_AND_OP;
    }
    return single.request ? pass_and_flush(window, single, repair_reach)
                          : repair_reach(window, &single);
}
