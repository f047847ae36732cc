/* The common operations, which no repair would change. On shared memory they take a few
 * nanoseconds, so each entry point tests for them inline and skips the chain of repairs. */
#ifndef OSC_UCXFIX_ORDINARY_H
#define OSC_UCXFIX_ORDINARY_H

#include "common/host/osc_host.h"
#include "common/host/osc_ops.h"
#include "osc_ucxfix/stock.h"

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

/* Of an accumulate. */
INLINED bool has_equal_sizes(const struct operation *operation)
{
    size_t bytes = buffer_bytes(&operation->target);
    return bytes > 0 && (operation->op == MPI_NO_OP || buffer_bytes(&operation->origin) == bytes) &&
           (!fetches(operation) || buffer_bytes(&operation->result) == bytes);
}

INLINED bool lies_above_displacement(const struct buffer *target)
{
    return target->type->super.true_lb >= 0 && type_extent(target->type) >= 0;
}

/* Both give the operation with which stock gets an accumulate in memory right, or NULL. */
ompi_op_t *op_for_element_in_memory(const struct window *window, ompi_op_t *op,
                                    const ompi_datatype_t *origin, ompi_datatype_t *target);

INLINED ompi_op_t *op_in_memory(const struct window *window, const struct operation *operation)
{
    const struct buffer *origin = &operation->origin, *target = &operation->target;
    ompi_op_t *op = operation->op;
    bool sends = op != MPI_NO_OP;
    bool is_alike = (!sends || is_like(origin, target)) &&
                    (!fetches(operation) || is_like(&operation->result, target));
    if (is_alike && ompi_datatype_is_predefined(target->type) && target->type != MPI_OFFSET &&
        target->type != MPI_UNSIGNED_LONG)
        return op;
    if (!has_equal_sizes(operation))
        return NULL;
    return compares(op) || locates(op)
               ? op_for_element_in_memory(window, op, origin->type, target->type)
               : op;
}

INLINED bool is_ordinary_on_ucx(const struct operation *accumulate)
{
    const struct buffer *target = &accumulate->target;
    const ompi_op_t *op = accumulate->op;
    if (!has_equal_sizes(accumulate))
        return false;
    if (!computes(op))
        return !HOST_IS_4_1 || op == MPI_NO_OP || !fetches(accumulate);
    if (accumulate->origin.type->super.true_lb != 0 ||
        (HOST_IS_4_1 && target->count > 1 && is_derived(target)))
        return false;
    if (!compares(op) && !locates(op))
        return true;
    ompi_datatype_t *element = type_element(target->type);
    return compares(op) ? !type_is_miscompared(element)
                        : !type_has_padding(element) || buffer_bytes(target) == element->super.size;
}

INLINED bool is_ordinary_update(const struct window *window, const struct operation *operation)
{
    const struct buffer *target = &operation->target;
    const ompi_op_t *op = operation->op;
    if (!ompi_datatype_is_predefined(target->type))
        return false;
    if (locates(op))
        return target->count == 1 && target->type != MPI_SHORT_INT &&
               window->component != STOCK_PT2PT;
    if ((op != MPI_SUM && op != MPI_REPLACE && op != MPI_NO_OP) || type_has_padding(target->type) ||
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
    if (!window->has_shortcut ||
        (HOST_IS_4_1 && operation->request && window->component == STOCK_UCX))
        return false;
    if ((kind == ACCUMULATE || kind == GET_ACCUMULATE) && window->component == STOCK_UCX)
        return is_ordinary_on_ucx(operation);
    bool sends = kind != GET && operation->op != MPI_NO_OP;
    if ((sends && !is_like(&operation->origin, &operation->target)) ||
        (fetches(operation) && !is_like(&operation->result, &operation->target)))
        return false;
    if (kind == COMPARE_AND_SWAP)
        return window->component != STOCK_RDMA && fits_network(window, &operation->target);
    return is_transfer(operation) || is_ordinary_update(window, operation);
}

#endif
