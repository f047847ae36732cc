/* SPDX-License-Identifier: BSD-3-Clause */
/* Hints that change what a valid program gets:
 * - with no_locks, ompi_osc_need_acc_lock before 5.0.8 reads a table of locks that osc/ucx never
 *   built, or has destroyed;
 * - with acc_single_intrinsic, ompi_osc_ucx_req_completion aborts on a request-based accumulate,
 * and osc/ucx takes the lock for an accumulate but not for a fetch-and-op on the same element;
 * - with blocking_fence, ompi_osc_sm_fence sleeps while a peer waits for it to receive.
 *
 * We turn the first and the last off, and make the accumulates of the second into fetch-and-ops.
 *
 * Upstream: no report found; commit 1ba62eafc2 mends no_locks in 5.0.8. */
#include "common/host/patch.h"
#include "osc_ucxfix/lib/descriptor.h"
#include "osc_ucxfix/lib/passing.h"

#include <strings.h>

/* The state of a window is what an accumulate on it would meet because of no_locks. */
static enum hotfix_finding *lock_table_of(const struct window *window)
{
    return window->states[OSC_rma_hints];
}

static bool needs_lock_table(const struct window *window)
{
    return is_on_ucx(window) && ucx_needs_lock_table();
}

static enum hotfix_finding detect_missing_table(const struct window *window,
                                                const struct operation *operation)
{
    (void)operation;
    return *lock_table_of(window);
}

/* The repair was to turn the hint off. This is where that pays. */
static const struct osc_rule missing_lock_table = {
    .phase = PHASE_LOCKS,
    .applies = needs_lock_table,
    .calls = ACCUMULATE_CALLS | CALL(COMPARE_AND_SWAP),
    .ops = EVERY_OP,
    .traits = ON_DEMAND,
    .detect = detect_missing_table,
    .repair = pass_on,
};

static void expect_lock_table(struct window *window, enum hotfix_finding finding)
{
    *lock_table_of(window) = finding;
    if (finding != HOTFIX_SOUND)
        add_triggers(window, &missing_lock_table);
}

/* The same for all windows. It is always called, because it may be collective. */
static opal_key_interest_callback_t *stock_handler;

/* A table that was destroyed may still be readable. */
static hint_text set_no_locks(opal_infosubscriber_t *object, hint_text key, hint_text value)
{
    struct window *window = window_of((ompi_win_t *)object);
    bool is_off = !value || strcasecmp(value, "false") == 0;
    if (is_off || *lock_table_of(window) == HOTFIX_SOUND)
        expect_lock_table(window, is_off ? HOTFIX_SOUND : HOTFIX_EXPOSED);
    return stock_handler(object, key, window_repairs(window, FIX_rma_hints) ? "false" : value);
}

static int create_with_locks(struct window *window, struct creation *new)
{
    if (hint_is_on(window, new, "no_locks")) {
        expect_lock_table(window, window->single_intrinsic ? HOTFIX_EXPOSED : HOTFIX_HIT);
        if (window_repairs(window, FIX_rma_hints))
            hint_turn_off(new, "no_locks");
    }
    int status = create_rest(window, new);
    if (status != OMPI_SUCCESS)
        return status;
    opal_key_interest_callback_t **handler = host_hint_handler(new->win, "no_locks");
    if (handler) {
        stock_handler = *handler;
        HOTFIX_WRITE(*handler, set_no_locks);
    } else {
        hotfix_stand_down(FIX_rma_hints, "osc/ucx's handler of the hint no_locks cannot be found");
    }
    return OMPI_SUCCESS;
}

static enum hotfix_finding detect_blocking_fence(const struct window *window,
                                                 const struct creation *new)
{
    return window->component == STOCK_SM && hint_is_on(window, new, "blocking_fence")
               ? HOTFIX_EXPOSED
               : HOTFIX_SOUND;
}

static int create(struct window *window, struct creation *new)
{
    if (window_repairs(window, FIX_rma_hints) && detect_blocking_fence(window, new) != HOTFIX_SOUND)
        hint_turn_off(new, "blocking_fence");
    return needs_lock_table(window) ? create_with_locks(window, new) : create_rest(window, new);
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

static enum hotfix_finding detect_intrinsic(const struct window *window,
                                            const struct operation *operation)
{
    (void)window;
    return operation->request || is_single_atomic(operation) ? HOTFIX_EXPOSED : HOTFIX_SOUND;
}

static int repair_intrinsic(struct window *window, const struct operation *operation)
{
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
    return single.request ? pass_and_flush(window, &single) : pass_on(window, &single);
}

static const struct osc_rule single_intrinsic = {
    .phase = PHASE_HINTS,
    .applies = has_single_intrinsic,
    .calls = ARRAY_CALLS,
    .ops = EVERY_OP,
    .traits = ALWAYS,
    .detect = detect_intrinsic,
    .repair = repair_intrinsic,
};

const struct osc_fix rma_hints_fix = {
    .base = {.id = FIX_rma_hints},
    .components = ON(UCX) | ON(SM),
    .state_size = sizeof(enum hotfix_finding),
    .detect = detect_blocking_fence,
    .create = create,
    .rules = RULES(&missing_lock_table, &single_intrinsic),
};
