/* SPDX-License-Identifier: BSD-3-Clause */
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
    unsigned phase;           /* the first whose rules still apply; 0 for the program's own call */
    unsigned traits; /* those among the window's triggers, or 0 if they are not known yet */
    /* Its own address, if the engine knows that no later rule wants it. A copy may be changed. */
    const struct operation *cleared;
};

/* MPI's ten calls are numbered by their kind, and the request-based ones after the others. */
enum {
    REQUEST_BASED = COMPARE_AND_SWAP + 1,
    CALL_COUNT = REQUEST_BASED + GET_ACCUMULATE + 1
};

static inline unsigned call_of(const struct operation *operation)
{
    return operation->kind + (operation->request ? REQUEST_BASED : 0);
}

/* MPI_NO_OP has the last op_type. A substitute has the first, which also stands for no operation.
 */
enum {
    OP_TYPE_COUNT = OMPI_OP_NUM_OF_TYPES + 1
};

static inline unsigned op_type_of(const struct operation *operation)
{
    bool has_op = operation->kind >= ACCUMULATE && operation->kind <= FETCH_AND_OP;
    return has_op ? operation->op->op_type : OMPI_OP_NULL;
}

static inline bool fetches(const struct operation *operation)
{
    return operation->kind != PUT && operation->kind != ACCUMULATE;
}

static inline bool sends(const struct operation *operation)
{
    return operation->kind != GET && operation->op != MPI_NO_OP;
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

/* Ends an operation that is locally complete already. */
static inline int operation_done(const struct operation *operation, int status)
{
    if (operation->request && status == OMPI_SUCCESS)
        *operation->request = &ompi_request_empty;
    return status;
}

#endif
