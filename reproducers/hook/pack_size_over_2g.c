/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_Pack_size gives MPI_UNDEFINED for a size that an int cannot hold. */
#include "reproducers/harness.h"

#include <limits.h>

REPRODUCER(pack_size_over_2g)
{
    int size;
    MUST(MPI_Pack_size(INT_MAX, MPI_CHAR, MPI_COMM_WORLD, &size));
    EXPECT_EQUAL(size, INT_MAX);
    reach_defect();
    MUST(MPI_Pack_size((1 << 29) + 1, MPI_DOUBLE, MPI_COMM_WORLD, &size));
    EXPECT_EQUAL(size, MPI_UNDEFINED);
}
