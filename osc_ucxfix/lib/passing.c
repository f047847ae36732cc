/* SPDX-License-Identifier: BSD-3-Clause */
#include "osc_ucxfix/lib/passing.h"

#include "common/lib/assertion.h"
#include "osc_ucxfix/lib/substitute_ops.h"

int pass_retyped(struct window *window, const struct operation *operation,
                 struct retyping *retyping, performer *next)
{
    int status = retyping->status == MPI_SUCCESS ? next(window, operation) : retyping->status;
    retype_release(retyping);
    return status;
}

int pass_piece(struct window *window, struct operation piece, performer *next)
{
    MPI_Request request = MPI_REQUEST_NULL;
    if (!piece.request)
        return next(window, &piece);
    piece.request = &request;
    int status = next(window, &piece);
    return status == MPI_SUCCESS ? PMPI_Wait(&request, MPI_STATUS_IGNORE) : status;
}

int pass_and_flush(struct window *window, const struct operation *operation)
{
    HOTFIX_ASSERT(operation->request);
    struct operation plain = *operation;
    plain.request = NULL;
    int status = pass_on(window, &plain);
    if (status == MPI_SUCCESS)
        status = window->stock.osc_flush_local(plain.rank, window->win);
    return operation_done(operation, status);
}

int pass_swap_as_accumulate(struct window *window, const struct operation *swap)
{
    const struct element_step step = {.element = swap->target.type,
                                      .compare = swap->compare,
                                      .result = (void *)swap->result.address};
    struct operation accumulate = *swap;
    accumulate.kind = ACCUMULATE;
    accumulate.op = op_for_step(&step);
    accumulate.result.count = 0;
    return pass_on(window, &accumulate);
}
