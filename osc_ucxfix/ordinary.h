/* The common operations, which no repair would change. On shared memory they take a few
 * nanoseconds, so each entry point tests for them inline and skips the chain of repairs. */
#ifndef OSC_UCXFIX_ORDINARY_H
#define OSC_UCXFIX_ORDINARY_H

#include "common/host/osc_ops.h"
#include "osc_ucxfix/operation.h"
#include "osc_ucxfix/window.h"

#define INLINED static inline __attribute__((always_inline))

enum {
    ONE_FRAGMENT = 1024 /* less than any component moves in one step */
};

/* We know only our own displacement unit, which is nearly always the target's too. */
INLINED bool fits_network(const struct window *window, const struct buffer *target)
{
    size_t size = target->type->super.size;
    return (size == 4 || size == 8) && ((size_t)(target->address * window->unit) & (size - 1)) == 0;
}

INLINED bool is_like(const struct buffer *buffer, const struct buffer *other)
{
    return buffer->type == other->type && buffer->count == other->count;
}

INLINED bool is_ordinary_update(const struct window *window, const struct operation *operation)
{
    const struct buffer *target = &operation->target;
    const ompi_op_t *op = operation->op;
    if ((op != MPI_SUM && op != MPI_REPLACE && op != MPI_NO_OP) ||
        !ompi_datatype_is_predefined(target->type) || type_has_padding(target->type) ||
        type_is_complex(target->type))
        return false;
    if (operation->kind == FETCH_AND_OP)
        return window->component != STOCK_UCX ||
               (type_is_integer(target->type) && fits_network(window, target));
    return operation->kind == ACCUMULATE ||
           (op != MPI_REPLACE && buffer_bytes(target) <= ONE_FRAGMENT);
}

INLINED bool is_ordinary(const struct window *window, const struct operation *operation)
{
    enum operation_kind kind = operation->kind;
    bool sends = kind != GET && operation->op != MPI_NO_OP;
    if (!window->has_shortcut || (operation->request && window->component == STOCK_UCX) ||
        (sends && !is_like(&operation->origin, &operation->target)) ||
        (fetches(operation) && !is_like(&operation->result, &operation->target)))
        return false;
    if (kind == COMPARE_AND_SWAP)
        return window->component != STOCK_RDMA && fits_network(window, &operation->target);
    return is_transfer(operation) || is_ordinary_update(window, operation);
}

#endif
