/* SPDX-License-Identifier: BSD-3-Clause */
/* An operation whose result shows the order of its operands. */
#ifndef REPRODUCERS_COLL_LIB_DIGITS_H
#define REPRODUCERS_COLL_LIB_DIGITS_H

#include "reproducers/coll/lib/forms.h"

/* Writes one number after the other, so it does not commute. */
static inline void join_digits(void *left, void *right, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < *count; i++) {
        int *joined = (int *)right + i, scale = 1;
        while (scale <= *joined)
            scale *= 10;
        *joined += ((int *)left)[i] * scale;
    }
}

#endif
