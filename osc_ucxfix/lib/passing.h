/* SPDX-License-Identifier: BSD-3-Clause */
/* Ways for a repair to pass an operation on. `next` is usually pass_on. */
#ifndef OSC_UCXFIX_PASSING_H
#define OSC_UCXFIX_PASSING_H

#include "osc_ucxfix/lib/retype.h"
#include "osc_ucxfix/lib/window.h"

enum {
    ONE_FRAGMENT = 1024 /* less than any component moves in one step */
};

/* Passes the operation on unless a datatype could not be made for it, and frees those that were. */
int pass_retyped(struct window *window, const struct operation *operation,
                 struct retyping *retyping, performer *next);

/* Both describe the buffers anew as `element`s, as far as the shortest goes. The first leaves out
 * `skip` elements at the start. */
int pass_in_slices(struct window *window, const struct operation *operation,
                   ompi_datatype_t *element, size_t skip, performer *next);
int pass_by_runs(struct window *window, const struct operation *operation,
                 ompi_datatype_t *element);

/* For one of the pieces that an operation was cut into. If the whole has a request, the piece is
 * locally complete on return. */
int pass_piece(struct window *window, struct operation piece, performer *next);

/* For a request-based operation: passes it on without the request, and completes it by a flush. */
int pass_and_flush(struct window *window, const struct operation *operation);

/* Passes a compare-and-swap on as an accumulate, which stock does under the accumulate lock. */
int pass_swap_as_accumulate(struct window *window, const struct operation *swap);

#endif
