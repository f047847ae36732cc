/* SPDX-License-Identifier: BSD-3-Clause */
/* Passes an operation on in parts that take a bounded amount of memory, however large it is. */
#include "osc_ucxfix/lib/passing.h"
#include "osc_ucxfix/lib/pieces.h"
#include "osc_ucxfix/lib/stock.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    BUFFERS = 3
};

static void add_run(struct runs *runs, MPI_Aint offset, hotfix_count_t length, ptrdiff_t extent)
{
    int last = runs->count - 1;
    if (last >= 0 && runs->offsets[last] + (MPI_Aint)runs->lengths[last] * extent == offset) {
        runs->lengths[last] += length;
        return;
    }
    runs->offsets[runs->count] = offset;
    runs->lengths[runs->count++] = length;
}

/* No buffer gets more than `room` runs. */
static void gather(struct pieces *pieces, size_t most, size_t room, struct runs runs[BUFFERS])
{
    const struct blocks *blocks[BUFFERS] = {&pieces->origin, &pieces->target, &pieces->result};
    for (int i = 0; i < BUFFERS; i++)
        runs[i].count = 0;
    for (; room > 0 && most > 0 && pieces->left > 0; room--) {
        hotfix_count_t length = pieces_front(pieces, most).target.count;
        for (int i = 0; i < BUFFERS; i++)
            add_run(&runs[i], blocks[i]->offset, length, type_extent(pieces->element));
        pieces_skip(pieces, (size_t)length);
        most -= (size_t)length;
    }
}

static int pass_slice(struct window *window, const struct pieces *pieces,
                      const struct runs runs[BUFFERS], performer *next)
{
    struct retyping retyping = {0};
    struct operation slice = *pieces->whole;
    struct buffer *buffers[BUFFERS] = {&slice.origin, &slice.target, &slice.result};
    for (int i = 0; i < BUFFERS; i++) {
        struct buffer *buffer = buffers[i];
        MPI_Aint offset = runs[i].offsets[0];
        if (buffer->count == 0)
            continue;
        if (runs[i].count == 1 && (buffer != &slice.target || offset == 0))
            *buffer =
                (struct buffer){buffer->address + offset, runs[i].lengths[0], pieces->element};
        else
            *buffer = retype_runs(&retyping, buffer->address, &runs[i], pieces->element);
    }
    int status = retyping.status;
    if (status == MPI_SUCCESS)
        status = pieces->left > 0 ? pass_piece(window, slice, next) : next(window, &slice);
    retype_release(&retyping);
    return status;
}

static int pass_rest(struct window *window, struct pieces *pieces, performer *next)
{
    size_t room = MIN(pieces->left, MOST_RUNS);
    bool is_copied = window->component == STOCK_UCX && pieces->whole->op;
    size_t most = is_copied ? MOST_COPIED / pieces->element->super.size : INT_MAX;
    MPI_Aint *offsets = malloc(BUFFERS * room * (sizeof(MPI_Aint) + sizeof(hotfix_count_t)));
    if (!offsets)
        return MPI_ERR_NO_MEM;
    hotfix_count_t *lengths = (hotfix_count_t *)(offsets + BUFFERS * room);
    int status = MPI_SUCCESS;
    struct runs runs[BUFFERS];
    for (size_t i = 0; i < BUFFERS; i++)
        runs[i] = (struct runs){0, lengths + i * room, offsets + i * room};
    while (pieces->left > 0 && status == MPI_SUCCESS) {
        gather(pieces, most, room, runs);
        status = pass_slice(window, pieces, runs, next);
    }
    free(offsets);
    return status;
}

int pass_in_slices(struct window *window, const struct operation *operation,
                   ompi_datatype_t *element, size_t skip, performer *next)
{
    struct pieces pieces;
    int status = pieces_open(&pieces, operation, element);
    pieces_skip(&pieces, skip);
    if (status == MPI_SUCCESS)
        status = pieces.left > 0 ? pass_rest(window, &pieces, next) : MPI_ERR_TYPE;
    pieces_close(&pieces);
    return status;
}
