/* As in a message, the side that receives may be larger than the data. Stock takes the length from
 * the wrong side, or walks past the end of the shorter one. Without any data, it may still update
 * one element of a derived type.
 *
 * We cut the larger side down to the data. */
#include "osc_ucxfix/fixes.h"

/* Whether stock takes the length of this put or get from the side that sends. */
static bool follows_sender(const struct window *window, const struct operation *transfer)
{
    bool is_get = transfer->kind == GET;
    bool local_is_plain = buffer_is_contiguous(is_get ? &transfer->result : &transfer->origin);
    bool target_is_plain = buffer_is_contiguous(&transfer->target);
    if (window->component == STOCK_UCX)
        return is_get == (local_is_plain && !target_is_plain);
    if (window->component == STOCK_SM || transfer->rank == window->rank)
        return false;
    return window->component == STOCK_PT2PT || (window->win->w_flavor != MPI_WIN_FLAVOR_ALLOCATE &&
                                                is_get && !(local_is_plain && target_is_plain));
}

/* False unless a smaller count is all that it takes. */
static bool shorten(struct buffer *buffer, size_t bytes, ompi_datatype_t *element)
{
    if (bytes == 0)
        *buffer = (struct buffer){buffer->address, 0, element};
    if (buffer->count == 0)
        return true;
    size_t size = buffer->type->super.size;
    buffer->count = (int)(bytes / size);
    return bytes % size == 0;
}

static int pass_start(struct window *window, const struct operation *whole, size_t bytes)
{
    ompi_datatype_t *element = is_transfer(whole) ? MPI_BYTE : type_element(whole->target.type);
    struct operation start = *whole;
    if (shorten(&start.origin, bytes, element) && shorten(&start.target, bytes, element) &&
        shorten(&start.result, bytes, element))
        return repair_layouts(window, &start);
    return pass_in_slices(window, whole, element, 0, repair_layouts);
}

static int pass_and_wait(struct window *window, const struct operation *operation)
{
    return pass_piece(window, *operation, repair_layouts);
}

/* All of the target is fetched, and its start is updated. */
static int fetch_more_than_sent(struct window *window, const struct operation *operation,
                                size_t sent)
{
    ompi_datatype_t *element = type_element(operation->target.type);
    struct operation rest = *operation;
    rest.op = MPI_NO_OP;
    rest.origin.count = 0;
    int status = pass_in_slices(window, &rest, element, sent / element->super.size, pass_and_wait);
    return status == MPI_SUCCESS ? pass_start(window, operation, sent) : status;
}

int repair_sizes(struct window *window, const struct operation *operation)
{
    size_t target = buffer_bytes(&operation->target);
    bool sends = operation->kind != GET && operation->op != MPI_NO_OP;
    size_t sent = sends ? buffer_bytes(&operation->origin) : target;
    size_t room = fetches(operation) ? buffer_bytes(&operation->result) : target;
    bool is_alike = sent == target && room == target && target > 0;
    /* An overflow is the program's error, and stock deals with it as before. */
    if (is_alike || sent > target || target > room || !window_has(window, FIX_rma_unequal_sizes) ||
        (sent > 0 && is_transfer(operation) && follows_sender(window, operation)))
        return repair_layouts(window, operation);

    hotfix_count(FIX_rma_unequal_sizes);
    if (sent < target && fetches(operation))
        return fetch_more_than_sent(window, operation, sent);
    return pass_start(window, operation, sent);
}
