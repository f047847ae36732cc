/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_Offset is signed, and MPI_MIN and MPI_MAX compare MPI_OFFSET that way. */
#include "reproducers/harness.h"

REPRODUCER(offset_order)
{
    MPI_Offset none = -1, least = 4096, greatest = 4096;
    reach_defect();
    MUST(MPI_Reduce_local(&none, &least, 1, MPI_OFFSET, MPI_MIN));
    MUST(MPI_Reduce_local(&none, &greatest, 1, MPI_OFFSET, MPI_MAX));
    EXPECT_EQUAL(least, -1);
    EXPECT_EQUAL(greatest, 4096);
}
