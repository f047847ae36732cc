/* SPDX-License-Identifier: BSD-3-Clause */
/* Cuts an operation into pieces that are plain arrays of elements in all three buffers. */
#ifndef OSC_UCXFIX_PIECES_H
#define OSC_UCXFIX_PIECES_H

#include "osc_ucxfix/lib/operation.h"

struct pieces {
    const struct operation *whole;
    ompi_datatype_t *element;
    size_t left; /* elements */
    struct blocks origin, target, result;
};

/* Close it whether or not this succeeds. */
int pieces_open(struct pieces *pieces, const struct operation *whole, ompi_datatype_t *element);
void pieces_close(struct pieces *pieces);

/* The next piece, of up to `most` elements. Its target displacement is still the whole's: the
 * piece lies target.offset bytes from there. */
struct operation pieces_front(const struct pieces *pieces, size_t most);

void pieces_skip(struct pieces *pieces, size_t count);

#endif
