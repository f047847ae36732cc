/* As in a message, the side that receives may be larger than the data. Stock takes the length from
 * the wrong side, or walks past the end of the shorter one. Without any data, it may still update
 * one element of a derived type.
 *
 * We cut the larger side down to the data. */
#include "osc_ucxfix/fixes.h"
#include "osc_ucxfix/retype.h"

/* Passes on the part of the operation that covers `bytes` of the target after the first `skip`. */
static int pass_part(struct window *window, const struct operation *whole, size_t skip,
                     size_t bytes, bool is_piece)
{
    ompi_datatype_t *element = is_transfer(whole) ? MPI_BYTE : type_element(whole->target.type);
    struct retyping retyping = {0};
    struct operation part = *whole;
    struct buffer *buffers[] = {&part.origin, &part.target, &part.result};
    for (int i = 0; i < 3; i++)
        if (bytes == 0 || (buffers[i]->count > 0 && buffer_bytes(buffers[i]) != bytes))
            *buffers[i] = retype_slice(&retyping, buffers[i], element, skip, bytes);
    int status = retyping.status;
    if (status == MPI_SUCCESS)
        status =
            is_piece ? pass_piece(window, part, repair_layouts) : repair_layouts(window, &part);
    retype_release(&retyping);
    return status;
}

/* All of the target is fetched, and its start is updated. */
static int fetch_more_than_sent(struct window *window, const struct operation *operation)
{
    size_t sent = buffer_bytes(&operation->origin), target = buffer_bytes(&operation->target);
    struct operation rest = *operation;
    rest.op = MPI_NO_OP;
    rest.origin.count = 0;
    int status = pass_part(window, &rest, sent, target - sent, true);
    return status == MPI_SUCCESS ? pass_part(window, operation, 0, sent, false) : status;
}

int repair_sizes(struct window *window, const struct operation *operation)
{
    size_t target = buffer_bytes(&operation->target);
    bool sends = operation->kind != GET && operation->op != MPI_NO_OP;
    size_t sent = sends ? buffer_bytes(&operation->origin) : target;
    size_t room = fetches(operation) ? buffer_bytes(&operation->result) : target;
    bool is_alike = sent == target && room == target && target > 0;
    /* An overflow is the program's error, and stock deals with it as before. */
    if (is_alike || sent > target || target > room || !window_has(window, FIX_rma_unequal_sizes))
        return repair_layouts(window, operation);

    hotfix_count(FIX_rma_unequal_sizes);
    if (sent < target && fetches(operation))
        return fetch_more_than_sent(window, operation);
    return pass_part(window, operation, 0, sent, false);
}
