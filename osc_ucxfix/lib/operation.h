/* One description for all of MPI's one-sided operations. */
#ifndef OSC_UCXFIX_OPERATION_H
#define OSC_UCXFIX_OPERATION_H

#include "common/host/osc_blocks.h"

enum operation_kind {
    PUT,
    GET,
    ACCUMULATE,
    GET_ACCUMULATE,
    FETCH_AND_OP,
    COMPARE_AND_SWAP
};

/* A buffer that the operation does not use has a count of 0. */
struct operation {
    enum operation_kind kind;
    int rank;
    struct buffer origin; /* what is sent */
    struct buffer target;
    struct buffer result; /* where fetched data goes, for a get too */
    ompi_op_t *op;
    const void *compare;
    ompi_request_t **request; /* NULL unless the call is request-based */
};

static inline bool fetches(const struct operation *operation)
{
    return operation->kind != PUT && operation->kind != ACCUMULATE;
}

static inline bool is_transfer(const struct operation *operation)
{
    return operation->kind == PUT || operation->kind == GET;
}

static inline bool computes(const ompi_op_t *op)
{
    return op != MPI_NO_OP && op != MPI_REPLACE;
}

static inline bool compares(const ompi_op_t *op)
{
    return op == MPI_MIN || op == MPI_MAX;
}

static inline bool locates(const ompi_op_t *op)
{
    return op == MPI_MAXLOC || op == MPI_MINLOC;
}

/* Points all ten operations of `table` at the window's `perform`. */
void operation_take_over(ompi_osc_base_module_t *table);

/* The reverse: makes the call that `operation` describes. */
int operation_call(const ompi_osc_base_module_t *table, const struct operation *operation,
                   ompi_win_t *win);

/* Ends an operation that is locally complete already. */
static inline int operation_done(const struct operation *operation, int status)
{
    if (operation->request && status == OMPI_SUCCESS)
        *operation->request = &ompi_request_empty;
    return status;
}

#endif
