/* SPDX-License-Identifier: BSD-3-Clause */
/* For datatypes that describe more than 2 GiB. */
#ifndef REPRODUCERS_HOOK_LIB_LARGE_TYPES_H
#define REPRODUCERS_HOOK_LIB_LARGE_TYPES_H

#include "reproducers/harness.h"

enum {
    MANY = 1500000000
};

/* Its size, and where its data starts and ends. Frees the type. */
static inline void expect_layout(MPI_Datatype type, MPI_Count size, MPI_Count start, MPI_Count end)
{
    MPI_Count its_size, its_start, span;
    MUST(MPI_Type_size_x(type, &its_size));
    EXPECT_EQUAL(its_size, size);
    MUST(MPI_Type_commit(&type));
    MUST(MPI_Type_get_true_extent_x(type, &its_start, &span));
    if (size > 0) {
        EXPECT_EQUAL(its_start, start);
        EXPECT_EQUAL(its_start + span, end);
    }
    MUST(MPI_Type_free(&type));
}

#endif
