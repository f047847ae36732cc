/* SPDX-License-Identifier: BSD-3-Clause */
#include "osc_ucxfix/lib/pieces.h"

#include <sys/param.h>

int pieces_open(struct pieces *pieces, const struct operation *whole, ompi_datatype_t *element)
{
    int origin = blocks_open(&pieces->origin, &whole->origin);
    int target = blocks_open(&pieces->target, &whole->target);
    int result = blocks_open(&pieces->result, &whole->result);
    size_t bytes = buffer_bytes(&whole->target);
    if (whole->origin.count)
        bytes = MIN(bytes, buffer_bytes(&whole->origin));
    if (whole->result.count)
        bytes = MIN(bytes, buffer_bytes(&whole->result));
    pieces->whole = whole;
    pieces->element = element;
    pieces->left = bytes / element->super.size;
    return origin != MPI_SUCCESS ? origin : target != MPI_SUCCESS ? target : result;
}

void pieces_close(struct pieces *pieces)
{
    blocks_close(&pieces->origin);
    blocks_close(&pieces->target);
    blocks_close(&pieces->result);
}

struct operation pieces_front(const struct pieces *pieces, size_t most)
{
    struct operation piece = *pieces->whole;
    ompi_datatype_t *element = pieces->element;
    int count = blocks_run(&pieces->target, element, MIN(most, pieces->left));
    if (piece.origin.count)
        count = blocks_run(&pieces->origin, element, (size_t)count);
    if (piece.result.count)
        count = blocks_run(&pieces->result, element, (size_t)count);

    piece.target = (struct buffer){piece.target.address, count, element};
    if (piece.origin.count)
        piece.origin =
            (struct buffer){piece.origin.address + pieces->origin.offset, count, element};
    if (piece.result.count)
        piece.result =
            (struct buffer){piece.result.address + pieces->result.offset, count, element};
    if (piece.kind == FETCH_AND_OP)
        piece.kind = GET_ACCUMULATE;
    return piece;
}

void pieces_skip(struct pieces *pieces, size_t count)
{
    size_t bytes = count * pieces->element->super.size;
    blocks_skip(&pieces->origin, bytes);
    blocks_skip(&pieces->target, bytes);
    blocks_skip(&pieces->result, bytes);
    pieces->left -= count;
}
