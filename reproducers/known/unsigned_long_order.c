/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_MIN and MPI_MAX compare MPI_UNSIGNED_LONG as unsigned. Stock's functions for it take long. */
#include "reproducers/known/lib/workaround.h"

#include <limits.h>

static bool finds_minimum(MPI_Datatype type)
{
    unsigned long large = ULONG_MAX, least = 1;
    MUST(MPI_Reduce_local(&large, &least, 1, type, MPI_MIN));
    return least == 1;
}

REPRODUCER(unsigned_long_order)
{
    expect_workaround(finds_minimum(sizeof(long) == 8 ? MPI_UINT64_T : MPI_UINT32_T));
    reach_defect();
    expect(finds_minimum(MPI_UNSIGNED_LONG), "the minimum of 1 and ULONG_MAX is not 1");
}
