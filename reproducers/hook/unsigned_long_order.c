/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_MIN and MPI_MAX compare MPI_UNSIGNED_LONG as unsigned. */
#include "reproducers/harness.h"

#include <limits.h>

REPRODUCER(unsigned_long_order)
{
    unsigned long large = ULONG_MAX, least = 1, greatest = 1;
    reach_defect();
    MUST(MPI_Reduce_local(&large, &least, 1, MPI_UNSIGNED_LONG, MPI_MIN));
    MUST(MPI_Reduce_local(&large, &greatest, 1, MPI_UNSIGNED_LONG, MPI_MAX));
    expect(least == 1 && greatest == large, "1 and ULONG_MAX are in the wrong order");
}
